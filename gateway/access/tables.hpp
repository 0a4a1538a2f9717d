#pragma once

#include <vector>

#include "access/view.hpp"
#include "sql/statement.hpp"

// Which tables a caller may see and read: the source's `tables`, less those that hold credentials.
namespace sluice::access {

/// In any letter case.
bool fits(const source::Session& session, const config::TablePattern& pattern, const catalog::Table& table);

bool is_exposed(const View& view, const catalog::Table& table);

/// In the catalog's order.
std::vector<catalog::Table> exposed_tables(const View& view);

/// The same, read now, and perhaps with nothing but their names.
std::vector<catalog::Table> exposed_names(const View& view);

/// What each of the statement's tables is, in their order; nothing for a name that the catalog lacks.
std::vector<std::optional<catalog::Table>> resolve_tables(const View& view, const sql::Statement& statement);

/// Throws Error `access_denied` unless the statement reads only what is exposed.
void check_tables(const View& view, const sql::Statement& statement);

}  // namespace sluice::access
