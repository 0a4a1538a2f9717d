#pragma once

#include <optional>
#include <vector>

#include "access/names.hpp"
#include "access/patterns.hpp"
#include "access/standing.hpp"
#include "access/view.hpp"
#include "sql/statement.hpp"

// Which tables a caller may see and read: those of the source's `tables` that the policy grants, less those
// that hold credentials or the gateway's state.
namespace sluice::access {

bool is_exposed(const View& view, const catalog::Table& table);

/// In the catalog's order.
std::vector<catalog::Table> exposed_tables(const View& view);

/// The same, perhaps with nothing but their names.
std::vector<catalog::Table> exposed_names(const View& view);

/// Whether neither the source nor the policy holds any table or column back.
bool sees_everything(const View& view);

/// Throws Error `access_denied` unless the statement names only what is exposed. A table that a change of
/// schema is to create is not judged. For a restricted policy, returns a standing for each of
/// `statement.tables`, with its columns if the policy has column rules.
std::vector<SharedStanding> check_tables(const View& view, const sql::Statement& statement);

/// What is thrown for a table that is not exposed, and for one that does not exist where some are not.
Error not_exposed(const View& view, std::string_view schema, std::string_view name);

}  // namespace sluice::access
