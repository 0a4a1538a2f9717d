#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "sql/guard.hpp"
#include "sql/statement.hpp"

namespace sluice::sql {

inline Syntax syntax_of(std::string_view dialect, std::uint32_t version = 0) {
  Syntax syntax = find_dialect(dialect)->default_syntax();
  if (version != 0) syntax.server_version = version;
  return syntax;
}

inline const Syntax postgres = syntax_of("postgres");
inline const Syntax mysql = syntax_of("mysql");
inline const Syntax mariadb = syntax_of("mariadb");
inline const Syntax sqlite = syntax_of("sqlite");
inline const Syntax duckdb = syntax_of("duckdb");
inline const Syntax standard = syntax_of("standard");

/// "passes", or the error's "[CODE] message".
inline std::string outcome(std::string_view sql, const Syntax& syntax,
                           const std::function<void(const Statement&)>& check = guard_read) {
  try {
    check(parse(sql, syntax));
    return "passes";
  } catch (const Error& error) {
    return error.text();
  }
}

/// The names of the statement's real tables.
inline std::set<std::string> table_names(const Statement& statement) {
  std::set<std::string> names;
  for (const TableRef& table : statement.tables) names.emplace(table.name);
  return names;
}

inline std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  for (std::size_t i = 0; i < times; ++i) result += text;
  return result;
}

}  // namespace sluice::sql
