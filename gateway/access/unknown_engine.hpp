#pragma once

#include <vector>

#include "access/guarded.hpp"
#include "source/connection.hpp"
#include "sql/statement.hpp"

namespace sluice::access {

/// An engine of the standard dialect may have names for a column that nothing here foresees: H2 takes
/// `straße` for STRASSE, and SQL Server IDENTITYCOL for a key. So each table with restricted columns is put
/// behind a subquery of its open ones, and no name can reach the others. Throws Error for a write to such a
/// table, unless it names nothing but the table's open columns.
std::vector<sql::Edit> fence_tables(const source::Session& session, const sql::Statement& statement,
                                    const Guarded& guarded);

/// Whether the item is one that `fence_tables` replaces.
bool is_fenced(const sql::Statement& statement, const Guarded::Item& item);

}  // namespace sluice::access
