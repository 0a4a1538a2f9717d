#include "sql/relations.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "sql/builtin_lists.hpp"
#include "sql/grammar.hpp"

namespace sluice::sql {
namespace {

constexpr std::size_t most_binding_steps = 20'000'000;
/// Keeping a column costs memory, and comparing a name does not.
constexpr std::size_t steps_a_column = 40;

ItemColumn unknown_columns(Index item = no_index) {
  ItemColumn rest;
  rest.item = item;
  rest.rest = true;
  return rest;
}

ItemColumn column_called(std::string_view name, Origin origin = {}) {
  ItemColumn column;
  column.name = name;
  column.origin = origin;
  return column;
}

bool is_from_item(const Node& node) {
  return node.kind == NodeKind::table || node.kind == NodeKind::derived_table ||
         node.kind == NodeKind::table_function || node.kind == NodeKind::join ||
         node.kind == NodeKind::nested_join;
}

/// A write that is only classified has no scope.
bool is_block(const Node& node) {
  if (node.entry == no_index) return false;
  return node.kind == NodeKind::select || node.kind == NodeKind::insert || node.kind == NodeKind::update ||
         node.kind == NodeKind::delete_ || node.kind == NodeKind::merge;
}

bool has_join_word(const Statement& statement, Index join, Keyword word) {
  const Node& node = statement.tree[join];
  const std::uint32_t right = statement.tree[statement.tree[node.first_child].next_sibling].span.begin;
  for (Index token = node.token; statement.tokens[token].span.begin < right; ++token) {
    if (statement.tokens[token].keyword == word) return true;
  }
  return false;
}

}  // namespace

Relations::Relations(const Statement& statement, std::span<const TableColumns> tables)
    : statement_(statement),
      tree_(statement.tree),
      tables_(tables),
      items_(statement.items.size()),
      absorbed_(statement.items.size()),
      blocks_(statement.scopes.size()),
      joined_(tree_.nodes.size()),
      first_select_(tree_.nodes.size(), no_index),
      outputs_(tree_.nodes.size()) {
  for (Index item = 0; item < statement.items.size(); ++item) {
    const FromItem& from = statement.items[item];
    // SQLite's `x IN t` brings nothing into scope.
    const Index parent = tree_[from.node].parent;
    if (from.scope != no_index && (parent == no_index || tree_[parent].kind != NodeKind::in))
      blocks_[from.scope].items.push_back(item);
  }
  // Children come before their parents, and a CTE before what may use it.
  for (Index index = 0; index < tree_.nodes.size(); ++index) {
    const Node& node = tree_[index];
    if (node.kind == NodeKind::join) {
      add_join(index);
    } else if (is_from_item(node)) {
      add_item(index);
    } else if (node.kind == NodeKind::from) {
      joined_[index] = take_children(index);
    } else if (is_block(node) || node.kind == NodeKind::values) {
      add_outputs(index);
    } else if (node.kind == NodeKind::query || node.kind == NodeKind::set_operation) {
      const Index first = node.first_child;
      first_select_[index] =
          first_select_[tree_[first].kind == NodeKind::with ? tree_[first].next_sibling : first];
    }
  }
}

Bindings Relations::take_joins() {
  std::ranges::sort(joins_.merging_items);
  return std::move(joins_);
}

void Relations::spend(std::size_t steps) const {
  if ((spent_ += steps) <= most_binding_steps) return;
  throw Error(
      ErrorCode::sql_blocked,
      "The statement has too many tables, stars and names to follow its columns. Send a smaller one.");
}

std::span<const Output> Relations::outputs_of(Index node) const {
  if (first_select_[node] == no_index) return {};
  return outputs_[first_select_[node]];
}

Relation Relations::take_children(Index node) {
  Relation all;
  for (Index child = tree_[node].first_child; child != no_index; child = tree_[child].next_sibling) {
    if (all.empty()) {
      all = std::move(joined_[child]);
    } else {
      std::ranges::move(joined_[child], std::back_inserter(all));
    }
  }
  return all;
}

/// `node` is a derived table or a CTE. A recursive CTE has its columns as soon as its first operand has.
Relation Relations::columns_of_query(Index node) const {
  Index body = tree_[node].first_child;
  while (body != no_index && first_select_[body] == no_index) {
    const NodeKind kind = tree_[body].kind;
    spend(1);
    if (kind == NodeKind::query || kind == NodeKind::set_operation) {
      body = tree_[body].first_child;
    } else {
      body = kind == NodeKind::names || kind == NodeKind::with ? tree_[body].next_sibling : no_index;
    }
  }
  Relation relation;
  if (body != no_index) {
    for (const Output& output : outputs_of(body)) relation.push_back(output.column);
  }
  // PostgreSQL's SEARCH and CYCLE add columns after the body.
  const bool goes_on =
      tree_[node].kind == NodeKind::cte && statement_.source[tree_[node].span.end - 1] != ')';
  if (body == no_index || goes_on) relation.push_back(unknown_columns());
  return relation;
}

/// Applies the column list of `owner`, if it has one.
void Relations::rename(Relation& relation, Index owner) const {
  const Index list = tree_.child(owner, NodeKind::names);
  if (list == no_index) return;
  std::erase_if(relation, [](const ItemColumn& column) { return column.hidden; });
  std::size_t place = 0;
  for (Index name = tree_[list].first_child; name != no_index; name = tree_[name].next_sibling, ++place) {
    if (place < relation.size() && relation[place].rest) relation.resize(place + 1);
    if (place == relation.size() || relation[place].rest)
      relation.emplace(relation.begin() + static_cast<std::ptrdiff_t>(place));
    relation[place].name = name_of(statement_, tree_[name].token);
  }
}

void Relations::add_item(Index node) {
  const Index index = tree_[node].entry;
  if (index == no_index) {
    joined_[node] = take_children(node);
    return;
  }
  const FromItem& item = statement_.items[index];
  Relation& relation = items_[index];
  if (item.kind == FromItem::Kind::table && tables_[item.target]) {
    const std::span<const TableColumn> columns = *tables_[item.target];
    relation.resize(columns.size());
    for (Index i = 0; i < columns.size(); ++i) {
      relation[i].name = columns[i].name;
      relation[i].hidden = columns[i].hidden;
      relation[i].origin = {item.target, i};
    }
  } else if (item.kind == FromItem::Kind::cte) {
    relation = columns_of_query(statement_.ctes[item.target].node);
    rename(relation, statement_.ctes[item.target].node);
  } else if (item.kind == FromItem::Kind::subquery) {
    relation = columns_of_query(node);
  } else if (item.kind == FromItem::Kind::join) {
    relation = take_children(node);
  } else {
    relation.push_back(unknown_columns());
  }
  if (item.renames_columns) rename(relation, node);
  spend(relation.size() * steps_a_column);
  for (ItemColumn& column : relation) {
    column.item = index;
    column.merged.clear();
  }
  joined_[node] = relation;
  std::erase_if(joined_[node], [](const ItemColumn& column) { return column.hidden; });
}

void Relations::add_join(Index node) {
  const Index left_node = tree_[node].first_child;
  const Index right_node = tree_[left_node].next_sibling;
  Relation left = std::move(joined_[left_node]);
  Relation right = std::move(joined_[right_node]);
  const Index condition = tree_[right_node].next_sibling;
  const bool natural = has_join_word(statement_, node, "natural"_kw);
  // In `a JOIN b JOIN c USING (x) ON y`, the tree's left side is not the join's.
  const bool nests = condition != no_index && (natural || tree_[condition].next_sibling != no_index);
  const Index list = tree_.child(node, NodeKind::names);

  std::vector<std::string_view> names;
  if (natural) {
    const auto is_unknown = [](const ItemColumn& column) { return column.name.empty(); };
    spend(left.size() * right.size());
    for (const ItemColumn& column : left) {
      const auto is_namesake = [&](const ItemColumn& other) {
        return names_column(statement_.syntax, column.name, other.name);
      };
      if (!is_unknown(column) && std::ranges::any_of(right, is_namesake)) names.push_back(column.name);
    }
    joins_.natural_joins.push_back({node, names});
    if (nests || std::ranges::any_of(left, is_unknown) || std::ranges::any_of(right, is_unknown))
      joins_.natural_joins.back().names.reset();
  } else if (list != no_index) {
    for (Index name = tree_[list].first_child; name != no_index; name = tree_[name].next_sibling) {
      names.push_back(name_of(statement_, tree_[name].token));
      const auto may_be_it = [&](const ItemColumn& column) {
        return column.name.empty() || names_column(statement_.syntax, names.back(), column.name);
      };
      if (!nests && (std::ranges::none_of(left, may_be_it) || std::ranges::none_of(right, may_be_it)))
        joins_.missing_in_using.push_back(name);
      spend(left.size() + right.size());
    }
  }
  if (!names.empty()) merge(node, names, left, right);
  if ((natural && !joins_.natural_joins.back().names) || (nests && list != no_index))
    left.push_back(unknown_columns());
  std::ranges::move(right, std::back_inserter(left));
  joined_[node] = std::move(left);
}

/// Leaves one column for each of `names`, in `left`.
void Relations::merge(Index join, std::span<const std::string_view> names, Relation& left, Relation& right) {
  const Syntax& syntax = statement_.syntax;
  const Grammar& grammar = syntax.dialect->grammar;
  const bool keeps_right = has_join_word(statement_, join, "right"_kw);
  const bool keeps_both = has_join_word(statement_, join, "full"_kw);
  const bool swapped = keeps_right && grammar.merged_columns == MergedColumns::first_by_table;
  if (swapped) left.swap(right);

  std::vector<std::size_t> places;
  for (const std::string_view name : names) {
    spend(left.size() + right.size());
    const auto is_named = [&](const ItemColumn& column) { return names_column(syntax, name, column.name); };
    const auto kept = std::ranges::find_if(left, is_named);
    const auto dropped = std::ranges::find_if(right, is_named);
    if (kept == left.end() || dropped == right.end()) {
      left.push_back(unknown_columns());
      continue;
    }
    if (grammar.from_is_one_scope && (keeps_right || keeps_both)) {
      // SQLite gives the merged value for the left table's `t.*` too.
      const auto own = std::ranges::find_if(items_[kept->item], is_named);
      if (own != items_[kept->item].end()) own->merged.push_back(dropped->item);
    }
    if (keeps_right && !swapped) {
      std::swap(*kept, *dropped);
    } else if (keeps_both) {
      kept->merged.push_back(dropped->item);
      std::ranges::copy(dropped->merged, std::back_inserter(kept->merged));
    }
    joins_.merging_items.insert(joins_.merging_items.end(), {kept->item, dropped->item});
    absorbed_[dropped->item].push_back({name, join});
    right.erase(dropped);
    places.push_back(static_cast<std::size_t>(kept - left.begin()));
  }
  if (grammar.merged_columns == MergedColumns::in_place) return;

  if (grammar.merged_columns == MergedColumns::first_by_table) std::ranges::sort(places);
  spend(left.size() * (places.size() + steps_a_column));
  Relation reordered;
  for (const std::size_t place : places) reordered.push_back(left[place]);
  for (std::size_t place = 0; place < left.size(); ++place) {
    if (std::ranges::count(places, place) == 0) reordered.push_back(std::move(left[place]));
  }
  left = std::move(reordered);
}

/// The name that PostgreSQL gives an output without an alias; other engines use its text.
std::string_view Relations::implied_name(Index node) const {
  if (!statement_.syntax.dialect->grammar.field_calls) return {};
  while (tree_[node].kind == NodeKind::cast || tree_[node].kind == NodeKind::collate)
    node = tree_[node].first_child;
  if (tree_[node].kind == NodeKind::call) return statement_.calls[tree_[node].entry].name;
  return tree_[node].kind == NodeKind::column ? statement_.columns[tree_[node].entry].name : "";
}

void Relations::add_outputs(Index node) {
  first_select_[node] = node;
  std::vector<Output>& outputs = outputs_[node];
  if (tree_[node].kind == NodeKind::values) return outputs.push_back({unknown_columns(), node});

  Block& block = blocks_[tree_[node].entry];
  block.node = node;
  block.star = take_children(node);
  block.star_in_doubt =
      std::ranges::any_of(block.star, [](const ItemColumn& column) { return column.item == no_index; });
  if (tree_[node].kind != NodeKind::select && !statement_.syntax.dialect->grammar.field_calls) {
    // RETURNING sees the table that is written, and only PostgreSQL's the others too.
    std::erase_if(block.star, [&](const ItemColumn& column) { return column.item != block.items.front(); });
  } else if (tree_[node].kind == NodeKind::merge) {
    std::stable_partition(block.star.begin(), block.star.end(),
                          [&](const ItemColumn& column) { return column.item != block.items.front(); });
  }

  const Index list = tree_[node].kind == NodeKind::select ? node : tree_.child(node, NodeKind::returning);
  if (list == no_index) return;
  for (Index output = tree_[list].first_child; output != no_index; output = tree_[output].next_sibling) {
    if (tree_[output].kind != NodeKind::output) continue;
    const Index value = tree_[output].first_child;
    const ColumnRef* column =
        tree_[value].kind == NodeKind::column ? &statement_.columns[tree_[value].entry] : nullptr;
    const Index alias = tree_.child(output, NodeKind::name);
    if (column != nullptr && column->star) {
      Relation all = expansion_of(*column, value);
      if (all.empty()) all.push_back(unknown_columns());
      for (ItemColumn& each : all) outputs.push_back({std::move(each), output});
    } else if (tree_[value].kind == NodeKind::field && statement_.source[tree_[value].span.end - 1] == '*') {
      outputs.push_back({unknown_columns(), output});
    } else {
      Binding meaning;
      if (column != nullptr && column->table.empty()) {
        meaning = find_in(statement_.scopes[column->scope], column->name, value);
      } else if (column != nullptr) {
        meaning = find_in(qualified_item(*column, value), column->name);
      }
      const std::string_view name = alias != no_index   ? name_of(statement_, tree_[alias].token)
                                    : column != nullptr ? column->name
                                                        : implied_name(value);
      outputs.push_back({column_called(name, meaning.origin), output, alias != no_index});
      if (meaning.kind == Binding::Kind::column) outputs.back().column.item = meaning.item;
    }
  }
}

Relation Relations::expansion_of(const ColumnRef& star, Index node) const {
  Relation all;
  if (star.table.empty()) {
    if (star.scope == no_index) return all;
    const Block& block = blocks_[statement_.scopes[star.scope].owner];
    if (!block.star_in_doubt) all = block.star;
  } else if (const Index item = qualified_item(star, node); item != no_index) {
    all = items_[item];
    std::erase_if(all, [](const ItemColumn& column) { return column.hidden; });
  }
  spend(all.size() * steps_a_column);
  return all;
}

Index Relations::qualified_item(const ColumnRef& column, Index node) const {
  if (column.item != no_index) return column.item;
  const bool folds = folding_of(statement_.syntax) != Folding::none;
  for (Index from = column.scope; from != no_index; from = statement_.scopes[from].parent) {
    const Block& block = blocks_[statement_.scopes[from].owner];
    spend(block.items.size() + 1);
    // A MySQL server may be set to ignore case in these.
    for (const Index item : block.items) {
      if (!folds && equal_ignoring_case(statement_.items[item].name, column.table)) return item;
    }
    if (block.items.empty() || statement_.items[block.items.front()].kind != FromItem::Kind::table) continue;
    const FromItem& first = statement_.items[block.items.front()];
    if (statement_.tables[first.target].written && node > first.node &&
        lists_word(written_row_names, to_lower(column.table))) {
      return block.items.front();
    }
  }
  return no_index;
}

bool Relations::is_absorbed(Index item, std::string_view name, Index node) const {
  spend(absorbed_[item].size());
  return std::ranges::any_of(absorbed_[item], [&](const Absorbed& absorbed) {
    const bool inside = node >= tree_[absorbed.join].first_descendant && node < absorbed.join;
    return !inside && names_column(statement_.syntax, name, absorbed.name);
  });
}

Binding Relations::find_in(Index item, std::string_view name) const {
  Binding found;
  found.item = item;
  if (item == no_index) return found;
  spend(items_[item].size() + 1);
  for (const ItemColumn& column : items_[item]) {
    if (column.name.empty()) {
      found.kind = Binding::Kind::uncertain;
    } else if (names_column(statement_.syntax, name, column.name)) {
      found.kind = Binding::Kind::column;
      found.origin = column.origin;
      break;
    }
  }
  return found;
}

Binding Relations::find_in(const Scope& scope, std::string_view name, Index node) const {
  using enum Binding::Kind;
  Binding found;
  spend(blocks_[scope.owner].items.size() + 1);
  for (const Index item : blocks_[scope.owner].items) {
    if (item < scope.first || item >= scope.end || statement_.items[item].hidden_by < scope.end) continue;
    Binding here = find_in(item, name);
    if (here.kind == uncertain && found.kind == unknown) found.kind = uncertain;
    if (here.kind != column || is_absorbed(item, name, node)) continue;
    if (found.kind == column) {
      found.kind = ambiguous;
      break;
    }
    found = std::move(here);
  }
  return found;
}

}  // namespace sluice::sql
