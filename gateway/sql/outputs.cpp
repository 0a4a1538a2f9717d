#include "sql/outputs.hpp"

namespace sluice::sql {

std::vector<std::string_view> named_columns(const Statement& statement, const FromItem& item) {
  const Tree& tree = statement.tree;
  std::vector<std::string_view> names;
  Index node = item.node;
  if (item.kind == FromItem::Kind::cte && !item.renames_columns) node = statement.ctes[item.target].node;
  if (node == no_index) return names;
  if (const Index list = tree.child(node, NodeKind::names); list != no_index) {
    for (Index name = tree[list].first_child; name != no_index; name = tree[name].next_sibling) {
      if (tree[name].kind == NodeKind::name) names.push_back(statement.tokens[tree[name].token].value);
    }
    return names;
  }

  // The first SELECT of a set operation names its columns.
  node = tree.child(node, NodeKind::query);
  while (node != no_index &&
         (tree[node].kind == NodeKind::query || tree[node].kind == NodeKind::set_operation)) {
    node = tree[node].first_child;
    if (node != no_index && tree[node].kind == NodeKind::with) node = tree[node].next_sibling;
  }
  if (node == no_index || tree[node].kind != NodeKind::select) return names;
  for (Index output = tree[node].first_child; output != no_index; output = tree[output].next_sibling) {
    if (tree[output].kind != NodeKind::output) continue;
    const Node& value = tree[tree[output].first_child];
    if (value.next_sibling != no_index) {
      names.push_back(statement.tokens[tree[value.next_sibling].token].value);
    } else if (value.kind == NodeKind::column && !statement.columns[value.entry].star) {
      names.push_back(statement.columns[value.entry].name);
    }
  }
  return names;
}

}  // namespace sluice::sql
