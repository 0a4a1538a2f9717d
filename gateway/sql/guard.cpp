#include "sql/guard.hpp"

#include <algorithm>

#include "sql/refusals.hpp"
#include "sql/statistics.hpp"
#include "sql/write_guard.hpp"

namespace sluice::sql {
namespace {

bool writes(NodeKind kind) {
  return kind == NodeKind::insert || kind == NodeKind::update || kind == NodeKind::delete_ ||
         kind == NodeKind::merge || kind == NodeKind::other_write;
}

}  // namespace

/// `alias.f` may pass the alias's row to `f`. No harmful function takes a table's row, but a function in FROM
/// may yield a plain value.
void check_calls(const Statement& statement, bool in_write) {
  const bool has_plain_values =
      std::any_of(statement.items.begin(), statement.items.end(),
                  [](const FromItem& item) { return item.kind == FromItem::Kind::function; });
  for (const Call& call : statement.calls) {
    if (in_write && draws_from_sequence(call)) continue;
    if (call.spelling != Spelling::field || call.item == no_index || has_plain_values)
      refuse_if_harmful(statement, call);
  }
  if (const TableRef* table = find_open_statistics(statement))
    refuse(statement, table->span, Refusal::statistics);
}

void guard_read(const Statement& statement) {
  check_tree(statement);
  scan_tokens(statement);
}

void check_tree(const Statement& statement) {
  for (const Node& node : statement.tree.nodes) {
    if (writes(node.kind)) refuse_write(statement, statement.tokens[node.token]);
  }
  for (const Node& node : statement.tree.nodes) {
    switch (node.kind) {
      case NodeKind::command:
        refuse_command(statement, statement.tokens[node.token]);
      case NodeKind::further_statement:
        refuse(statement, node.span, Refusal::several_statements);
      case NodeKind::lock:
        refuse(statement, node.span, Refusal::lock);
      case NodeKind::into:
        refuse(statement, node.span, Refusal::into);
      case NodeKind::assignment:
        refuse(statement, statement.tokens[node.token].span, Refusal::assignment);
      case NodeKind::next_value:
        refuse(statement, node.span, Refusal::next_value);
      default:
        break;
    }
  }
  check_calls(statement, false);
}

}  // namespace sluice::sql
