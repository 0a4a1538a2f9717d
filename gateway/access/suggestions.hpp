#pragma once

#include <string>

#include "access/view.hpp"
#include "sql/statement.hpp"

namespace sluice::access {

/// What to add to an error about an unknown table or column, so that the next try is right; or nothing. It
/// names only what the caller may see.
std::string suggestion_for(const View& view, const sql::Statement& statement,
                           const source::DatabaseError& error);

}  // namespace sluice::access
