#pragma once

#include "sql/statement.hpp"

namespace sluice::sql {

/// PostgreSQL's pg_stats holds samples of every analysed column, password hashes included. Returns a use of
/// it that could yield those, or null: one that reads the samples and is not tied to other tables by its
/// WHERE.
const TableRef* find_open_statistics(const Statement& statement);

}  // namespace sluice::sql
