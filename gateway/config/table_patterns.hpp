#pragma once

#include <string_view>
#include <vector>

#include "config/settings.hpp"

namespace sluice::config {

/// Reads names of one to three parts, separated by commas. A part may stand in [brackets] or in any of the
/// three quotes, where the closing mark is doubled to be itself. Throws BadSettings.
std::vector<TablePattern> parse_table_patterns(std::string_view text);

/// The same, with one more part for the column.
std::vector<ColumnPattern> parse_column_patterns(std::string_view text);

}  // namespace sluice::config
