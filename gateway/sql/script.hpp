#pragma once

#include <string_view>
#include <vector>

#include "sql/statement.hpp"

// For judging SQL rather than running it.
namespace sluice::sql {

/// The parts of `script` that are statements, without their semicolons. From a quote that is never closed, or
/// a like fault, the rest is one part. Throws Error `invalid_argument` if it is too long.
std::vector<Span> split_script(std::string_view script, const Syntax& syntax);

/// As `parse` with `?` for a parameter, but it also throws for an INSERT, UPDATE, DELETE or MERGE that it
/// cannot read.
Statement parse_strictly(std::string_view sql, const Syntax& syntax);

/// The same for SQL from a program's source, where a library fills in `:name`, `?1` and `IN ?` whatever the
/// engine takes.
Statement parse_pasted(std::string_view sql, const Syntax& syntax);

}  // namespace sluice::sql
