#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "sql/dialect.hpp"

namespace sluice::sql {

/// The first byte chooses the dialect and its settings; the rest is the SQL.
struct FuzzInput {
  FuzzInput(const std::uint8_t* data, std::size_t size) {
    constexpr std::array dialects{"postgres", "mysql", "mariadb", "sqlite", "standard", "duckdb"};
    // So that a seed can start with the digit of its dialect.
    const unsigned choice = size == 0 ? 0 : static_cast<std::uint8_t>(data[0] - '0');
    const unsigned settings = choice / dialects.size();
    syntax = find_dialect(dialects[choice % dialects.size()])->default_syntax();
    syntax.backslash_escapes = syntax.backslash_escapes != ((settings & 1) != 0);
    syntax.ansi_quotes = (settings & 2) != 0;
    syntax.bracket_quotes = (settings & 4) != 0;
    question_marks = (settings & 8) != 0;
    if ((settings & 16) != 0) syntax.server_version = 0;
    if (size > 0) sql = {reinterpret_cast<const char*>(data) + 1, size - 1};
  }

  Syntax syntax;
  bool question_marks;
  std::string_view sql;
};

inline void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace sluice::sql
