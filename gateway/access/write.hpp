#pragma once

#include <vector>

#include "access/parameters.hpp"
#include "access/view.hpp"
#include "sql/statement.hpp"

namespace sluice::access {

/// Whether the table is exposed, and one of the grants that expose it has it in `write_tables`. The source's
/// `read_only` is not looked at.
bool may_write(const View& view, const catalog::Table& table);

/// Throws Error unless the caller may run this statement, which is from `sql::parse_write`: what it writes,
/// the tables, functions and columns that it reads, and the columns that it assigns. Returns the edits, for
/// `for_driver`, that mask its RETURNING. It must not run without them.
[[nodiscard]] std::vector<Edit> check_write(const View& view, const sql::Statement& statement);

}  // namespace sluice::access
