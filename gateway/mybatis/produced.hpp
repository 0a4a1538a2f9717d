#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "sql/literals.hpp"

namespace sluice::mybatis {

/// A statement that runs, and where it comes from.
struct Produced {
  std::string sql{};
  std::string name{};
  std::string file{};  ///< Empty for what was pasted.
  std::size_t line = 0;
};

inline std::string name_header(std::string_view name) {
  return "-- Name: " + sql::comment_text(name) + '\n';
}

/// Each with its header and a semicolon.
inline std::string script_of(std::span<const Produced> statements) {
  std::size_t bytes = 0;
  for (const Produced& statement : statements) bytes += statement.name.size() + statement.sql.size() + 16;
  std::string text;
  text.reserve(bytes);
  for (const Produced& statement : statements) {
    text.append(text.empty() ? "" : "\n")
        .append(name_header(statement.name))
        .append(statement.sql)
        .append(";\n");
  }
  return text;
}

}  // namespace sluice::mybatis
