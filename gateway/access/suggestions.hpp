#pragma once

#include <optional>
#include <string>

#include "access/view.hpp"
#include "sql/statement.hpp"

namespace sluice::access {

/// What `written` names, by the catalog's memory of missing tables. So no right may rest on it.
std::optional<catalog::Table> table_unless_missing(const View& view, const sql::TableRef& written);

/// What to add to an error about an unknown table or column, so that the next try is right; or nothing. They
/// name only what the caller may see.
std::string suggest_tables(const View& view, const sql::Statement& statement);
std::string suggest_columns(const View& view, const sql::Statement& statement, std::string_view unknown);

}  // namespace sluice::access
