#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sql/builtins.hpp"

// The data behind builtins.hpp. All lists hold lower-case words separated by single spaces.
namespace sluice::sql {

/// Functions that are judged alike.
struct FunctionGroup {
  /// Why they are harmful, completing "f() ..."; empty for harmless ones.
  std::string_view harm = {};
  /// On older servers the name may be a stored function's.
  std::uint32_t since = 0;
  std::uint32_t fewest_arguments = 0;
  std::uint32_t most_arguments = UINT32_MAX;
  /// The name means the built-in only if `(` follows at once.
  bool tight = false;
  std::string_view names;
};

struct CredentialTables {
  std::string_view schema;
  std::string_view names;
};

struct Builtins {
  Builtins(std::initializer_list<std::span<const FunctionGroup>> lists,
           std::span<const CredentialTables> credential_tables, std::string_view implied_schema = {});

  /// For each name its groups, of which the first that fits a call decides.
  std::unordered_map<std::string_view, std::vector<const FunctionGroup*>> functions;
  std::span<const CredentialTables> credentials;
  /// Where a bare table name is looked for first.
  std::string_view first_schema;
};

const Builtins& postgres_builtins();
const Builtins& mysql_builtins();
const Builtins& mariadb_builtins();
const Builtins& sqlite_builtins();
const Builtins& duckdb_builtins();
const Builtins& standard_builtins();

/// Whether SQLite takes this name in FROM for a function. Any other is a table, even with arguments.
bool is_sqlite_table_function(std::string_view name, bool has_arguments);

/// Whether a table function of DuckDB's makes its rows from its arguments alone, and so reads no table or
/// file.
bool is_duckdb_generator(std::string_view name);

constexpr bool lists_word(std::string_view list, std::string_view word) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return false;
  for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

}  // namespace sluice::sql
