#pragma once

#include <string_view>

#include "sql/statement.hpp"

// The ways in which an engine tells of a table without being asked for its rows.
namespace sluice::sql {

/// In any letter case. The patterns have spaces between, and none starts with a wildcard.
bool matches_one_of(std::string_view patterns, std::string_view name);

/// Whether it is one of the engine's own: a catalog, statistics or raw storage.
bool is_system_table(const Syntax& syntax, std::string_view schema, std::string_view table);

/// Whether a function or a type of this name describes, measures or looks up other objects.
bool tells_of_objects(const Syntax& syntax, std::string_view name);

/// Whether a table or function of this name shows other tables' values or other sessions' statements.
bool shows_others_values(std::string_view schema, std::string_view name);

/// Whether PostgreSQL has a type of this name, which then wins over a table's. Only names that a table might
/// have are known.
bool is_builtin_type(std::string_view name);

/// Whether the engine has a name, such as rowid, that is another for a table's key.
bool has_key_alias(const Syntax& syntax);

/// Whether the engine's own error code is one about the statement's text, a lock or the disk.
bool quotes_no_row(const Syntax& syntax, std::string_view vendor_code);

}  // namespace sluice::sql
