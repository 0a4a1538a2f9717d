#pragma once

#include <vector>

#include "access/view.hpp"
#include "sql/statement.hpp"

namespace sluice::access {

/// The checks of tables, columns and functions that every statement passes, after `first` if that is given.
/// Throws Error, or returns the edits that the statement must not run without.
std::vector<sql::Edit> authorize(View view, const sql::Statement& statement,
                                 void (*first)(const View&, const sql::Statement&) = nullptr);

}  // namespace sluice::access
