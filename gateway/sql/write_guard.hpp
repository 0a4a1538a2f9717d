#pragma once

#include <string_view>

#include "sql/statement.hpp"

namespace sluice::sql {

/// Like `parse`, but returns only one plain change of rows or of the schema, and that is always `analysed`.
/// Throws Error as `parse` does, and `sql_blocked` for any other statement, also a read. What needs the
/// catalog (unlisted functions, credentials, exposed and writable tables) is the caller's.
///
/// A change of rows is an INSERT, UPDATE, DELETE or MERGE, or a query with one of them in its WITH clause.
///
/// A change of schema is of kind `other_write`. Its `tables` are `written` if it creates, alters, renames,
/// empties or drops them, so some may not exist yet; those that it reads or points to are not. Its
/// expressions and its query are in the tree and the lists, but the columns that it defines or alters are
/// not. `lists_metadata` is set if it can reach tables that it does not name, as CASCADE, DROP INDEX without
/// a table, and any change of a schema, a type or a sequence can.
Statement parse_write(std::string_view sql, const Syntax& syntax, bool question_marks_are_parameters = false);

/// Whether a statement from `parse` belongs to `parse_write`, and not to `guard_read`.
bool is_write(const Statement& statement);

/// Whether a statement from `parse_write` is an INSERT that cannot alter or replace a row.
bool only_adds(const Statement& statement);

/// Whether it is nextval(), which `judge_call` finds harmful, and which is ordinary in a write.
bool draws_from_sequence(const Call& call);

/// Whether the engine keeps that schema or table for itself, or for one session. Either part may be empty.
bool is_system_name(const Dialect& dialect, std::string_view schema, std::string_view table);

}  // namespace sluice::sql
