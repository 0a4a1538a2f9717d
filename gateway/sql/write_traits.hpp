#pragma once

#include <cstdint>
#include <string_view>

#include "sql/statement.hpp"

namespace sluice::sql {

/// How engines differ in writing. An empty text is something that the engine has no way to say.
struct WriteTraits {
  static constexpr std::uint32_t never = UINT32_MAX;

  std::string_view dialect;
  /// Whether a rollback undoes a change of schema.
  bool undoes_schema_changes = false;
  /// Whether it undoes a change to any table that keeps its own rows, whatever the catalog says.
  bool undoes_every_table = false;
  /// The first version with RETURNING, on INSERT and DELETE, and on UPDATE.
  std::uint32_t returning_since = never;
  std::uint32_t update_returning_since = never;
  /// Whether RETURNING also sees the other tables of the statement.
  bool returning_sees_joins = false;
  /// Whether it stands before ORDER BY and LIMIT.
  bool returning_precedes_order = false;
  bool has_limit = true;
  /// Whether the count of an upsert takes a row that it replaces for two.
  bool counts_replaced_rows_twice = false;
  /// Whether a write through a view counts no rows.
  bool views_hide_counts = false;
  /// Whether every integer column has 64 bits, and a date may be a number.
  bool has_one_integer_type = false;
  /// A statement that checks now what would be checked at COMMIT.
  std::string_view check_deferred = {};
  /// A statement after which the transaction waits for no lock, and spends no more than a second on a
  /// statement.
  std::string_view hurry = {};
  /// A query for the number of rows that the transaction has changed so far.
  std::string_view rows_changed_so_far = {};
  /// An expression for the first key that the last INSERT was given.
  std::string_view generated_key = {};
  /// A condition that holds for the row last inserted.
  std::string_view is_last_row = {};
  /// What follows the table's name to insert a row of defaults.
  std::string_view default_row = "DEFAULT VALUES";
  /// An expression for bytes that are bound as hex digits.
  std::string_view bytes_from_hex = {};
};

const WriteTraits& write_traits(const Syntax& syntax);

/// Whether this server takes RETURNING on a statement of that kind.
bool has_returning(const Syntax& syntax, StatementKind kind);

}  // namespace sluice::sql
