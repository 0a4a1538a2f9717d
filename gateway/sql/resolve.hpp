#pragma once

#include "sql/statement.hpp"

namespace sluice::sql {

/// Completes the lists that the parser filled: tells CTEs from tables, ties qualified names to their FROM
/// items and numbers the placeholders. It runs last because a name may be used before it is defined.
void resolve_names(Statement& statement);

}  // namespace sluice::sql
