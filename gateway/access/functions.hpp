#pragma once

#include "access/view.hpp"
#include "sql/statement.hpp"

namespace sluice::access {

/// Throws Error `sql_blocked` unless every function that the statement may call is a harmless built-in, a
/// non-volatile one of an extension, or allowed by the source for a caller whose policy is not restricted.
/// The guard has refused the harmful ones by name.
void check_functions(const View& view, const sql::Statement& statement);

}  // namespace sluice::access
