#include "sql/guard.hpp"

#include "sql/refusals.hpp"

namespace sluice::sql {
namespace {

bool writes(NodeKind kind) {
  return kind == NodeKind::insert || kind == NodeKind::update || kind == NodeKind::delete_ ||
         kind == NodeKind::merge || kind == NodeKind::other_write;
}

/// `alias.f` passes the alias's row to `f`. No harmful function takes a table's row, but a function in FROM
/// may yield a plain value.
bool may_reach_a_harmful_function(const Statement& statement, const Call& call) {
  return call.spelling != Spelling::field || call.item == no_index ||
         statement.items[call.item].kind == FromItem::Kind::function;
}

}  // namespace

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
  for (const Call& call : statement.calls) {
    if (may_reach_a_harmful_function(statement, call)) refuse_if_harmful(statement, call);
  }
}

}  // namespace sluice::sql
