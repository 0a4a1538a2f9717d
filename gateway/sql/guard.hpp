#pragma once

#include "sql/statement.hpp"

namespace sluice::sql {

/// Returns only if the statement is one plain read. Throws Error: `read_only` if it writes, else
/// `sql_blocked`. What needs the catalog (unlisted functions, credentials, exposed tables) is the caller's.
void guard_read(const Statement& statement);

/// The two independent checks of `guard_read`. The first reads only the tree, the second only the tokens.
void check_tree(const Statement& statement);
void scan_tokens(const Statement& statement);

/// What `parse_write` shares with them: the tree's check of calls, and a scan of its own.
void check_calls(const Statement& statement, bool in_write);
void scan_write_tokens(const Statement& statement);

}  // namespace sluice::sql
