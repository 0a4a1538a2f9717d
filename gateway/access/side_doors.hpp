#pragma once

#include "access/view.hpp"
#include "sql/statement.hpp"

// The ways around a restricted policy that need no table of the statement's.
namespace sluice::access {

/// Throws Error `access_denied` for SHOW, DESCRIBE and PRAGMA, and for functions and types that look up
/// objects.
void check_side_doors(const View& view, const sql::Statement& statement);

/// In PostgreSQL a table is also a type, which shows its columns. Throws Error, as for a type that does not
/// exist, if the statement uses one that the caller may not see whole.
void check_row_types(const View& view, const sql::Statement& statement);

}  // namespace sluice::access
