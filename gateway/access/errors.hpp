#pragma once

#include <string>

#include "access/view.hpp"
#include "sql/statement.hpp"

// An engine's own words can quote a whole row, or name a column that the caller is not to know of.
namespace sluice::access {

/// What to throw when a statement fails in the engine: its error with close names added, and without what
/// tells of hidden things. It asks the catalog only about an unknown name, and does without if it cannot.
Error error_for(const View& view, const sql::Statement& statement, const source::DatabaseError& error);

/// For a `catch` block. Throws `error_for`, or the same error again if that is to be left as it is.
[[noreturn]] void rethrow_for(const View& view, const sql::Statement& statement,
                              const source::DatabaseError& error);

/// What the caller may see of `Rows::notices`. It asks the catalog nothing.
std::string notices_for(const View& view, const sql::Statement& statement, std::string notices);

}  // namespace sluice::access
