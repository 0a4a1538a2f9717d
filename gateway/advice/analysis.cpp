#include "advice/analysis.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "sql/builtin_lists.hpp"

namespace sluice::advice {
namespace {

bool opens_block(NodeKind kind) {
  return kind == NodeKind::select || kind == NodeKind::insert || kind == NodeKind::update ||
         kind == NodeKind::delete_ || kind == NodeKind::merge;
}

Role role_of(Node query) {
  static constexpr sql::KeywordSet quantifiers("all any some");
  const Node holder = query.parent();
  if (!holder || holder.is(NodeKind::explain)) return Role::result;
  if (holder.is(NodeKind::insert)) return Role::insertion;
  if (!holder.is(NodeKind::subquery)) return Role::table;
  const Node user = holder.parent();
  if (user.is(NodeKind::form, "exists"_kw)) return Role::existence;
  const bool quantified = user.is(NodeKind::form) && quantifiers.has(user.token().keyword);
  return quantified || (user.is(NodeKind::in) && user.second() == holder) ? Role::membership : Role::scalar;
}

/// LEFT, RIGHT or FULL; else another word.
sql::Keyword side_of(Node join) {
  return join.token(join.token().keyword == "natural"_kw ? 1 : 0).keyword;
}

void take_tail(Block& block, Node owner) {
  if (!block.order_by) block.order_by = owner.child(NodeKind::order_by);
  if (!block.offset) block.offset = owner.child(NodeKind::offset);
  const Node limit = owner.child(NodeKind::limit);
  const bool no_bound =
      limit.is(NodeKind::limit, "limit"_kw) && (!limit.first() || limit.first().constant().number < 0 ||
                                                limit.first().constant().kind == Constant::Kind::null);
  if (!block.limit && !no_bound) block.limit = limit;
}

Block block_for(Node node, Node query) {
  Block block;
  block.node = node;
  block.distinct = node.child(NodeKind::distinct);
  block.where = node.child(NodeKind::where);
  block.group_by = node.child(NodeKind::group_by);
  if (const Node having = node.child(NodeKind::having); having.is(NodeKind::having, "having"_kw))
    block.having = having;
  for (const Node output : node.children(NodeKind::output)) block.outputs.push_back(output.first());
  for (const Node part : block.where.first().operands({NodeKind::conjunction}))
    block.conditions.push_back({part, {}});
  take_tail(block, node);
  if (!node.is(NodeKind::select)) return block;

  block.query = query;
  block.role = role_of(query);
  Node around = node.parent();
  for (; around.is(NodeKind::query); around = around.parent()) take_tail(block, around);
  block.in_set_operation = around.is(NodeKind::set_operation);
  return block;
}

}  // namespace

bool is_aggregate(Node node) {
  constexpr std::string_view names =
      "any_value array_agg avg bit_and bit_or bit_xor bool_and bool_or corr count count_big covar_pop "
      "covar_samp every group_concat grouping json_agg json_arrayagg json_group_array json_group_object "
      "json_object_agg json_objectagg jsonb_agg jsonb_object_agg list listagg max median min mode "
      "percentile_cont percentile_disc range_agg regr_intercept regr_r2 regr_slope std stddev stddev_pop "
      "stddev_samp string_agg sum total var_pop var_samp variance xmlagg";
  const std::string name = node.function();
  if (!sql::lists_word(names, name) || node.child(NodeKind::window)) return false;
  // With two arguments, these are SQLite's GREATEST and LEAST.
  return (name != "max" && name != "min") || !node.second() || node.second().is(NodeKind::where);
}

bool Reference::same_column(const Reference& other) const {
  return item == other.item && equal_ignoring_case(name, other.name);
}

std::span<const Reference> Block::references_in(Node part) const {
  if (!part) return {};
  const auto position = [](const Reference& reference) { return reference.node.index(); };
  return {std::ranges::lower_bound(references, part->first_descendant, {}, position),
          std::ranges::upper_bound(references, part.index(), {}, position)};
}

std::optional<double> Block::row_limit() const {
  if (limit && !limit.first()) return 1;
  const Constant count = limit.first().constant();
  return count.kind == Constant::Kind::number ? std::optional(count.number) : std::nullopt;
}

Analysis::Analysis(const sql::Statement& parsed, const Shapes& shapes)
    : statement(parsed), engine(engine_of(parsed.syntax)), shapes_(shapes) {
  bind();
  find_blocks();
  fill_blocks();
}

void Analysis::bind() {
  std::vector<sql::TableColumns> tables(statement.tables.size());
  for (std::size_t i = 0; i < shapes_.tables.size(); ++i) {
    const catalog::Shape* table = shapes_.tables[i].shape;
    if (!table || table->columns.empty()) continue;
    std::vector<sql::TableColumn>& columns = table_columns_.emplace_back();
    for (const catalog::Column& entry : table->columns) columns.push_back({entry.name, entry.hidden});
    tables[i] = columns;
  }
  try {
    if (statement.analysed) {
      bindings_ = sql::bind(statement, tables);
      return;
    }
  } catch (const Error& error) {
    unbound_ = error.what();
  }
  bindings_.columns.resize(statement.columns.size());
  for (std::size_t i = 0; i < statement.columns.size(); ++i) {
    bindings_.columns[i].kind = sql::Binding::Kind::uncertain;
    bindings_.columns[i].item = statement.columns[i].item;
  }
}

void Analysis::find_blocks() {
  const auto size = static_cast<Index>(statement.tree.nodes.size());
  // Parents come after their children, so going backwards hands things down.
  std::vector<Index> whole_query(size);
  for (Index i = size; i-- > 0;) {
    const Node around = node(i).parent();
    const bool is_part = around.is(NodeKind::query) || around.is(NodeKind::set_operation);
    whole_query[i] = is_part ? whole_query[around.index()] : i;
  }
  block_at_node_.assign(size, no_index);
  block_of_scope_.assign(statement.scopes.size(), no_index);
  for (Index i = 0; i < size; ++i) {
    if (!opens_block(node(i)->kind) || node(i)->entry == no_index) continue;
    block_at_node_[i] = block_of_scope_[node(i)->entry] = static_cast<Index>(blocks_.size());
    blocks_.push_back(block_for(node(i), node(whole_query[i])));
  }
  for (Index i = size; i-- > 0;) {
    const Node around = node(i).parent();
    if (block_at_node_[i] != no_index || !around) continue;
    const bool sorts_select = node(i).is(NodeKind::order_by) && around.body().is(NodeKind::select);
    block_at_node_[i] = block_at_node_[(sorts_select ? around.body() : around).index()];
  }
}

void Analysis::fill_blocks() {
  static constexpr sql::KeywordSet outer_sides("full left right");
  for (Index item = 0; item < statement.items.size(); ++item) {
    const Index block = block_of_scope_[statement.items[item].scope];
    if (block != no_index && statement.items[item].kind != sql::FromItem::Kind::join)
      blocks_[block].items.push_back(item);
  }
  for (Index i = 0; i < block_at_node_.size(); ++i) {
    if (block_at_node_[i] == no_index) continue;
    Block& block = blocks_[block_at_node_[i]];
    const Node current = node(i);
    if (current.is(NodeKind::join)) {
      block.joins.push_back(current);
      block.has_outer_joins |= outer_sides.has(side_of(current));
    } else if (current.is(NodeKind::on)) {
      for (const Node part : current.first().operands({NodeKind::conjunction}))
        block.conditions.push_back({part, current.parent()});
    } else if (current.is(NodeKind::window)) {
      block.has_windows = true;
    } else if (current.is(NodeKind::column)) {
      const std::optional<Reference> found = reference(current);
      if (!found) continue;
      const Index owner =
          found->item == no_index ? no_index : block_of_scope_[statement.items[found->item].scope];
      (owner == no_index ? block : blocks_[owner]).references.push_back(*found);
    } else if (is_aggregate(current)) {
      ++block.aggregates;
    }
  }
}

const Block* Analysis::block_at(Node node) const {
  return node && block_at_node_[node.index()] != no_index ? &blocks_[block_at_node_[node.index()]] : nullptr;
}

const Block* Analysis::block_of(Index item) const {
  const Index block = item == no_index ? no_index : block_of_scope_[statement.items[item].scope];
  return block == no_index ? nullptr : &blocks_[block];
}

const Block* Analysis::select_of(Node query) const {
  return query.body().is(NodeKind::select) ? block_at(query.body()) : nullptr;
}

Node Analysis::definition(Index item) const {
  const sql::FromItem& entry = statement.items[item];
  return node(entry.kind == sql::FromItem::Kind::cte ? statement.ctes[entry.target].node : entry.node);
}

std::vector<Node> Analysis::nodes(NodeKind kind) const {
  std::vector<Node> found;
  for (Index i = 0; i < statement.tree.nodes.size(); ++i) {
    if (statement.tree[i].kind == kind) found.push_back(node(i));
  }
  return found;
}

std::optional<Reference> Analysis::reference(Node node) const {
  using Kind = sql::Binding::Kind;
  node = node.bare();
  const sql::ColumnRef* written = node.column();
  if (!written || written->star) return std::nullopt;
  const sql::Binding& bound = binding(node);
  if (bound.kind == Kind::output) return std::nullopt;
  Reference found{node, written->name, bound.kind == Kind::ambiguous ? no_index : bound.item};
  if (bound.kind == Kind::column && bound.origin && shape(bound.item)) {
    found.column = &shape(bound.item)->columns[bound.origin.column];
    found.name = found.column->name;
  }
  const Block* block = block_at(node);
  if (found.item == no_index && written->table.empty() && block && block->items.size() == 1)
    found.item = block->items[0];
  return found;
}

const catalog::Column* Analysis::column(Node node) const {
  const std::optional<Reference> found = reference(node);
  return found ? found->column : nullptr;
}

Node Analysis::selected(const Block& block, Node key) const {
  key = key.bare();
  if (key.column() && binding(key).kind == sql::Binding::Kind::output && binding(key).output != no_index)
    return node(binding(key).output).first().bare();
  const Constant place = key.constant();
  if (place.kind != Constant::Kind::number || place.number < 1 ||
      place.number > static_cast<double>(block.outputs.size()))
    return key;
  return block.outputs[static_cast<std::size_t>(place.number) - 1].bare();
}

bool Analysis::is_table(Index item) const {
  return item != no_index && statement.items[item].kind == sql::FromItem::Kind::table;
}

Shapes::Table Analysis::known(Index item) const {
  return is_table(item) && !shapes_.tables.empty() ? shapes_.tables[statement.items[item].target]
                                                   : Shapes::Table{};
}

const catalog::Column* Analysis::find_column(Index item, std::string_view name) const {
  if (!shape(item)) return nullptr;
  const std::vector<catalog::Column>& columns = shape(item)->columns;
  const auto found = std::ranges::find_if(columns, [&](const catalog::Column& entry) {
    return sql::names_column(statement.syntax, name, entry.name);
  });
  return found == columns.end() ? nullptr : &*found;
}

std::string Analysis::name_of(Index item) const {
  constexpr std::size_t longest = 200;
  if (item == no_index) return "the table";
  const sql::FromItem& entry = statement.items[item];
  if (is_table(item)) return one_line(statement.text(statement.tables[entry.target].span), longest);
  return entry.name.empty() ? "the subquery" : one_line(entry.name, longest);
}

bool Analysis::restricts(Node join, Index item) const {
  if (!join.is(NodeKind::join)) return true;
  const bool on_left = join.first().holds(statement.items[item].node);
  return side_of(join) != "full"_kw && side_of(join) != (on_left ? "left"_kw : "right"_kw);
}

}  // namespace sluice::advice
