#pragma once

#include <string_view>

#include "access/view.hpp"
#include "sql/statement.hpp"

// A source may be the very database that keeps the audit trail and the approvals. No caller reaches those.
namespace sluice::access {

/// Whether the source's database has state tables.
bool holds_state(const View& view);

/// Whether a state table's name is anywhere in the text.
bool mentions_state(std::string_view text);

/// Whether it calls a function that would show a state table's values, if there is one.
bool calls_on_others_values(const sql::Statement& statement);

/// Throws Error `access_denied` if the statement could read, change or drop a state table.
void check_state(const View& view, const sql::Statement& statement);

}  // namespace sluice::access
