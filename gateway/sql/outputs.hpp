#pragma once

#include <string_view>
#include <vector>

#include "sql/statement.hpp"

namespace sluice::sql {

/// The columns of a FROM item that the statement itself names, in a column list or a subquery's outputs. The
/// item may have more.
std::vector<std::string_view> named_columns(const Statement& statement, const FromItem& item);

}  // namespace sluice::sql
