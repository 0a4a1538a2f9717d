#include "sql/binding.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "sql/builtin_lists.hpp"
#include "sql/grammar.hpp"
#include "sql/relations.hpp"

namespace sluice::sql {
namespace {

class Binder {
 public:
  Binder(const Statement& statement, const Relations& relations)
      : statement_(statement),
        tree_(statement.tree),
        grammar_(statement.syntax.dialect->grammar),
        relations_(relations) {}

  Binding bind(Index node) const {
    const ColumnRef& reference = statement_.columns[tree_[node].entry];
    Binding found = reference.star            ? expanded(reference, node)
                    : reference.table.empty() ? bare(reference, node)
                                              : qualified(reference, node);
    found.node = node;
    found.outer = found.item != no_index && reference.scope != no_index &&
                  statement_.items[found.item].scope != statement_.scopes[reference.scope].owner;
    if (found.kind == unknown && may_be_more_than_known(reference, found)) found.kind = uncertain;
    return found;
  }

 private:
  using enum Binding::Kind;

  Binding expanded(const ColumnRef& reference, Index node) const {
    Binding found;
    if (!reference.table.empty()) found.item = relations_.qualified_item(reference, node);
    if (reference.table.empty() ? reference.scope != no_index : found.item != no_index)
      found.kind = Binding::Kind::star;
    found.expansion = relations_.expansion_of(reference, node);
    return found;
  }

  Binding qualified(const ColumnRef& reference, Index node) const {
    return relations_.find_in(relations_.qualified_item(reference, node), reference.name);
  }

  Binding bare(const ColumnRef& reference, Index node) const {
    if (const Index query = sorted_query(node); query != no_index) {
      if (Binding found = among_outputs(query, reference.name, false); found.kind != unknown) return found;
    }
    if (reference.scope == no_index) return {};
    const Block& own = relations_.block(statement_.scopes[reference.scope].owner);
    if (is_assigned(statement_, node) && !grammar_.multi_table_writes && !own.items.empty())
      return relations_.find_in(own.items.front(), reference.name);

    bool in_doubt = false;
    for (Index from = reference.scope; from != no_index; from = statement_.scopes[from].parent) {
      Binding found = in_scope(statement_.scopes[from], reference.name, node);
      in_doubt |= found.kind == uncertain;
      if (found.kind == unknown || found.kind == uncertain) continue;
      return in_doubt ? of_kind(uncertain) : found;
    }
    if (grammar_.whole_rows) {
      if (const Index item = item_called(reference, node); item != no_index) {
        // A function's alias also names its one column.
        Binding found =
            of_kind(statement_.items[item].kind == FromItem::Kind::function ? uncertain : whole_row);
        found.item = item;
        return found;
      }
    }
    return of_kind(in_doubt ? uncertain : unknown);
  }

  static Binding of_kind(Binding::Kind kind) {
    Binding binding;
    binding.kind = kind;
    return binding;
  }

  Binding in_scope(const Scope& scope, std::string_view name, Index node) const {
    const Index select = relations_.block(scope.owner).node;
    const bool is_select = select != no_index && tree_[select].kind == NodeKind::select;
    Binding found = relations_.find_in(scope, name, node);
    const bool alias_first = grammar_.multi_table_writes && is_select &&
                             lies_in(node, NodeKind::having, select) &&
                             tree_[tree_[node].parent].kind != NodeKind::call;
    if (!is_select || (found.kind == column && !alias_first)) return found;

    const bool sees_aliases =
        grammar_.field_calls ? lies_in(node, NodeKind::group_by, select)
                             : node > select || lies_in(node, NodeKind::group_by, select) ||
                                   lies_in(node, NodeKind::having, select) ||
                                   (!grammar_.multi_table_writes && lies_in(node, NodeKind::where, select));
    if (!sees_aliases) return found;
    // MySQL also takes `GROUP BY id` for the `a.id` of the select list.
    Binding named = among_outputs(select, name, found.kind != ambiguous && !grammar_.field_calls);
    const bool wins = found.kind == unknown || (found.kind == ambiguous) == (named.kind == column);
    return named.kind != unknown && wins ? named : found;
  }

  /// The query whose outputs a name means before all else, because it is a whole key of ORDER BY or DISTINCT
  /// ON.
  Index sorted_query(Index node) const {
    const Index key = whole_key(statement_, node);
    if (key == no_index || tree_[key].kind == NodeKind::group_by) return no_index;
    return tree_[key].parent;
  }

  Binding among_outputs(Index query, std::string_view name, bool only_aliases) const {
    const std::span<const Output> outputs = relations_.outputs_of(query);
    relations_.spend(2 * outputs.size());
    const auto is_named = [&](const Output& o) {
      return names_column(statement_.syntax, name, o.column.name);
    };
    auto match = std::ranges::find_if(outputs, [&](const Output& o) { return o.aliased && is_named(o); });
    if (match == outputs.end() && !only_aliases) match = std::ranges::find_if(outputs, is_named);
    if (match == outputs.end()) return {};

    Binding found = of_kind(output);
    found.origin = match->column.origin;
    const bool plain =
        tree_[query].kind == NodeKind::select || tree_.child(query, NodeKind::select) != no_index;
    if (plain && !match->aliased && match->column.item != no_index && match->column.merged.empty()) {
      found.kind = column;
      found.item = match->column.item;
      return found;
    }
    found.output = match->node;
    if (std::none_of(outputs.begin(), match, [](const Output& o) { return o.column.rest; }))
      found.position = static_cast<std::uint32_t>(match - outputs.begin()) + 1;
    return found;
  }

  Index item_called(const ColumnRef& reference, Index node) const {
    for (Index from = reference.scope; from != no_index; from = statement_.scopes[from].parent) {
      for (const Index item : relations_.block(statement_.scopes[from].owner).items) {
        if (statement_.items[item].name == reference.name) return item;
      }
    }
    ColumnRef as_qualifier = reference;
    as_qualifier.table = reference.name;
    return relations_.qualified_item(as_qualifier, node);
  }

  bool lies_in(Index node, NodeKind clause, Index block) const {
    relations_.spend(relations_.outputs_of(block).size());
    for (Index child = tree_[block].first_child; child != no_index; child = tree_[child].next_sibling) {
      if (node <= child) return tree_[child].kind == clause && node >= tree_[child].first_descendant;
    }
    return false;
  }

  /// Whether an engine may know a name that no FROM item has.
  bool may_be_more_than_known(const ColumnRef& reference, const Binding& found) const {
    if (reference.star) return false;
    if (lists_word(grammar_.system_columns, to_lower(reference.name))) return true;
    if (found.item != no_index)  // `alias.f` may be a call, and `column.f` a field.
      return (grammar_.field_calls || grammar_.method_calls) &&
             statement_.items[found.item].kind != FromItem::Kind::table;
    if (grammar_.method_calls || grammar_.lexicon.cautious) return true;

    for (Index from = reference.scope; from != no_index; from = statement_.scopes[from].parent) {
      const Index block = relations_.block(statement_.scopes[from].owner).node;
      if (block == no_index) continue;
      // ON DUPLICATE KEY UPDATE sees the tables of the INSERT's query, and the alias of its row.
      if (grammar_.multi_table_writes && lies_in(found.node, NodeKind::on_conflict, block)) return true;
      if (!grammar_.field_calls && reference.table.empty() &&
          among_outputs(block, reference.name, true).kind != unknown)
        return true;
    }
    // An engine names outputs in more ways than are followed here, and SQLite sorts a UNION by any operand's.
    const Index key = whole_key(statement_, found.node);
    if (key == no_index) return false;
    const Index query = tree_[key].parent;
    return tree_.child(query, NodeKind::set_operation) != no_index ||
           (grammar_.field_calls && reference.table.empty() &&
            std::ranges::any_of(relations_.outputs_of(query),
                                [](const Output& o) { return o.column.name.empty(); }));
  }

  const Statement& statement_;
  const Tree& tree_;
  const Grammar& grammar_;
  const Relations& relations_;
};

}  // namespace

Bindings bind(const Statement& statement, std::span<const TableColumns> tables) {
  Relations relations(statement, tables);
  const Binder binder(statement, relations);
  Bindings bindings = relations.take_joins();
  bindings.columns.resize(statement.columns.size());
  for (Index node = 0; node < statement.tree.nodes.size(); ++node) {
    if (statement.tree[node].kind == NodeKind::column)
      bindings.columns[statement.tree[node].entry] = binder.bind(node);
  }
  return bindings;
}

bool names_column(const Syntax& syntax, std::string_view name, std::string_view column) {
  if (name.size() != column.size()) return false;
  const Folding folding = folding_of(syntax);
  return folding == Folding::none || folding == Folding::all_names ? equal_ignoring_case(name, column)
                                                                   : name == column;
}

std::string_view name_of(const Statement& statement, Index token) {
  const Token& name = statement.tokens[token];
  return name.kind == TokenKind::string ? name.value.substr(1, name.value.size() - 2) : name.value;
}

Index whole_key(const Statement& statement, Index node) {
  const Tree& tree = statement.tree;
  Index parent = tree[node].parent;
  if (parent != no_index && tree[parent].kind == NodeKind::sort_key) {
    parent = tree[parent].parent;
    return tree[tree[parent].parent].kind == NodeKind::query ? parent : no_index;
  }
  const bool is_key = parent != no_index &&
                      (tree[parent].kind == NodeKind::group_by || tree[parent].kind == NodeKind::distinct);
  return is_key ? parent : no_index;
}

bool is_assigned(const Statement& statement, Index node) {
  const Tree& tree = statement.tree;
  for (Index parent = tree[node].parent; parent != no_index;
       node = std::exchange(parent, tree[parent].parent)) {
    const NodeKind kind = tree[parent].kind;
    if (kind == NodeKind::row) continue;
    if (tree[parent].first_child != node) return false;
    if (kind != NodeKind::subscript && kind != NodeKind::field) return kind == NodeKind::set_item;
  }
  return false;
}

}  // namespace sluice::sql
