#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "sql/statement.hpp"
#include "tools/listing.hpp"

// From a name as a caller gives it to a table.
namespace sluice::tools {

/// Reads a `table` of `"Sales"."Order"`, as an agent that has just written SQL will give it.
Selection taken_apart(const Selection& selection);

/// The exposed tables that a selection without wildcards means, in any letter case and with or without
/// quotes: the one that a query would reach, or else those of that name in other schemas. A table that is
/// missing is remembered as such.
std::vector<catalog::Table> tables_called(const access::View& view, const Selection& selection);

/// As access::resolve_tables, for a tool that runs nothing: a table that is missing is remembered as such.
std::vector<std::optional<catalog::Table>> tables_unless_missing(const access::View& view,
                                                                 const sql::Statement& statement);

/// The exposed tables, as they were listed when a name was last found missing.
std::vector<catalog::Table> names_to_suggest(access::View view);

/// The Error for a table that is missing, with close names.
Error no_such_table(const access::View& view, const Selection& selection);

/// By its name alone. Unlike access::is_exposed it never asks the catalog, so it can sift thousands.
bool may_be_exposed(const access::View& view, const catalog::Table& table);

/// What the catalog now says of each of `tables`, without those that are gone.
std::vector<catalog::Table> as_they_are(const access::View& view, std::span<const catalog::Table> tables);

}  // namespace sluice::tools
