#pragma once

#include <span>
#include <string_view>

#include "catalog/shape.hpp"
#include "sql/dialect.hpp"

// What a column can hold, read from SQL text.
namespace sluice::catalog {

/// Sets the column's family from a type such as `numeric(10,2)`, and its limits if they are `enforced`.
void read_type(std::string_view type, bool enforced, Column& column);

/// Sets `values` on each column for which `text` has a `CHECK (column IN (...))` and nothing more in that
/// clause. VALUE stands for the column named `value`. `CHECK (json_valid(column))` sets its family.
void read_checks(const sql::Syntax& syntax, std::string_view text, std::string_view value,
                 std::span<Column> columns);

}  // namespace sluice::catalog
