#pragma once

#include <cstdint>
#include <string_view>

namespace sluice::sql {

struct Dialect;
struct Grammar;
struct Builtins;

/// Which names an engine puts into lower case, or into capitals.
enum class Folding : std::uint8_t { none, bare_names, all_names, bare_names_to_upper };

/// All that decides how a server reads a statement: its dialect, and what the live connection reports.
struct Syntax {
  const Dialect* dialect = nullptr;
  /// MySQL without NO_BACKSLASH_ESCAPES; PostgreSQL with standard_conforming_strings off.
  bool backslash_escapes = false;
  /// Double quotes enclose a name, not a string: MySQL's ANSI_QUOTES. It changes nothing in other dialects.
  bool ansi_quotes = false;
  /// Square brackets enclose a name: MariaDB's MSSQL mode, or an engine of the standard dialect that says so.
  bool bracket_quotes = false;
  /// As the client library gives it: 150004 for PostgreSQL 15.4, 80403 for MySQL 8.4.3, 101106 for MariaDB
  /// 10.11.6. At 0, nothing that depends on the version is taken on trust.
  std::uint32_t server_version = 0;
  /// It matters only in the standard dialect.
  Folding folding = Folding::bare_names;

  bool operator==(const Syntax&) const = default;
};

struct Dialect {
  std::string_view name;
  /// Whether the engine's catalog lists its built-in functions. If not, `judge_call` knows them all.
  bool catalog_lists_builtins;
  /// Whether the server takes only `$1`, so that `?` is an operator unless the caller gives parameters.
  bool numbered_parameters;
  bool default_backslash_escapes;
  std::uint32_t default_version;
  const Grammar& grammar;
  const Builtins& builtins;

  /// That of a recent server with default settings.
  Syntax default_syntax() const {
    return {
        .dialect = this, .backslash_escapes = default_backslash_escapes, .server_version = default_version};
  }
};

/// The dialect named postgres, mysql, mariadb, sqlite, duckdb or standard, in any letter case; else null.
const Dialect* find_dialect(std::string_view name);

const Dialect& dialect_or_standard(std::string_view name);

/// Whether the word must be quoted to be a table's or a column's name.
bool is_reserved(const Dialect& dialect, std::string_view word);

}  // namespace sluice::sql
