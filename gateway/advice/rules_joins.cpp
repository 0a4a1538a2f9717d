// Joins and subqueries that multiply the work.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "advice/indexing.hpp"
#include "advice/slowness.hpp"
#include "base/text.hpp"

namespace sluice::advice {
namespace {

/// Which of a block's items are tied together, directly or through others.
class Ties {
 public:
  explicit Ties(const Block& block) : items_(block.items), group_(block.items.size()) {
    std::iota(group_.begin(), group_.end(), 0);
  }

  std::size_t group_of(Index item) {
    auto place = static_cast<std::size_t>(std::ranges::lower_bound(items_, item) - items_.begin());
    for (place = std::min(place, items_.size() - 1); group_[place] != place;)
      place = group_[place] = group_[group_[place]];
    return place;
  }

  void tie(Index a, Index b) { group_[group_of(a)] = group_of(b); }

 private:
  const std::vector<Index>& items_;
  std::vector<std::size_t> group_;
};

/// Nothing if a condition names columns whose tables only a catalog could tell.
std::optional<Ties> ties_of(const Analysis& analysis, const Block& block) {
  Ties ties(block);
  const auto node_of = [&](Index item) { return analysis.statement.items[item].node; };
  for (const Condition& condition : block.conditions) {
    const std::span<const Reference> columns = block.references_in(condition.node);
    for (const Reference& column : columns) {
      if (column.item == no_index && columns.size() > 1) return std::nullopt;
      if (column.item != no_index && columns[0].item != no_index) ties.tie(column.item, columns[0].item);
    }
  }
  for (const Node join : block.joins) {
    if (!join.child(NodeKind::names) && join.token().keyword != "natural"_kw &&
        join.token().keyword != "positional"_kw)
      continue;
    const auto right = std::ranges::upper_bound(block.items, join.first().index(), {}, node_of);
    if (right != block.items.begin() && right != block.items.end()) ties.tie(*right, right[-1]);
  }
  // A lateral item is tied to those that it names.
  for (const Index item : block.items) {
    for (const Reference& column : block.references_in(analysis.node(node_of(item)))) {
      if (column.item == no_index) return std::nullopt;
      ties.tie(item, column.item);
    }
  }
  return ties;
}

/// The condition that a foreign key between them suggests, or nothing.
std::string foreign_key_between(const Analysis& analysis, Index from, Index to) {
  const catalog::Shape *source = analysis.shape(from), *target = analysis.shape(to);
  if (!source || !target) return "";
  for (const catalog::Key& key : source->keys) {
    if (key.kind != catalog::Key::Kind::foreign || key.target_table != target->table.name ||
        key.target_columns.size() != key.columns.size())
      continue;
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < key.columns.size(); ++i) {
      parts.push_back(fmt::format("{}.{} = {}.{}", analysis.statement.items[from].name, key.columns[i],
                                  analysis.statement.items[to].name, key.target_columns[i]));
    }
    return join(parts, " AND ");
  }
  return "";
}

void report_product(const Analysis& analysis, const Block& block, Index first, Index item, Report& report) {
  std::string condition;
  for (const Index other : std::span(block.items).first(std::min(block.items.size(), Paths::most_items))) {
    if (condition.empty() && other != item) condition = foreign_key_between(analysis, item, other);
    if (condition.empty() && other != item) condition = foreign_key_between(analysis, other, item);
  }
  const Node node = analysis.node(analysis.statement.items[item].node);
  const bool is_meant = node.parent().is(NodeKind::join, "cross"_kw);
  const bool is_cheap = is_small(analysis, first) && is_small(analysis, item);
  report.add(
      !is_meant  ? Severity::high
      : is_cheap ? Severity::low
                 : Severity::medium,
      node,
      fmt::format("No condition ties {} to {}, so every row of one is paired with every row of the other.",
                  sized_name(analysis, item), sized_name(analysis, first)),
      condition.empty() ? fmt::format("Add the condition that joins {}, unless every pair is wanted.",
                                      analysis.name_of(item))
                        : fmt::format("Join them ON {}.", condition));
}

const Block* select_in(const Analysis& analysis, Node subquery) {
  return subquery.is(NodeKind::subquery) ? analysis.select_of(subquery) : nullptr;
}

/// What to write instead of `operand NOT IN (SELECT column ...)`.
std::string not_exists(const Analysis& analysis, const std::optional<Reference>& column, Node operand) {
  const std::optional<Reference> outer = analysis.reference(operand);
  if (!column || !outer || column->item == no_index || outer->item == no_index)
    return "Write NOT EXISTS (...), with the comparison in its WHERE.";
  const Block* inner = analysis.block_of(column->item);
  return fmt::format("Write NOT EXISTS (SELECT 1 FROM {} other WHERE other.{} = {}.{}{}).",
                     analysis.name_of(column->item), spelled(analysis, *column),
                     analysis.statement.items[outer->item].name, spelled(analysis, *outer),
                     inner && (inner->where || inner->items.size() > 1) ? " AND ..." : "");
}

bool counts_rows(Node node) {
  return node.function() == "count" && is_aggregate(node);
}

/// Whether comparing a count with the value asks if there is a row (true) or none (false).
std::optional<bool> asks_for_any(Outcomes accepted, Node value, bool count_is_left) {
  const Constant bound = value.constant();
  if (bound.kind != Constant::Kind::number) return std::nullopt;
  const auto holds_for = [&](double count) {
    return (accepted & (count == bound.number                     ? equal
                        : (count < bound.number) == count_is_left ? less
                                                                  : greater)) != 0;
  };
  if (bound.number > 1 || holds_for(0) == holds_for(1) || holds_for(1) != holds_for(2)) return std::nullopt;
  return holds_for(1);
}

}  // namespace

void cartesian_join(const Paths& paths, Report& report) {
  const Analysis& analysis = paths.analysis;
  for (const Block& block : analysis.blocks()) {
    std::optional<Ties> ties = block.items.size() > 1 ? ties_of(analysis, block) : std::nullopt;
    if (!ties) continue;
    // One row multiplies nothing, and a function or a list of values is there to multiply.
    std::unordered_map<std::size_t, Index> groups;
    Index first = no_index;
    for (const Index item : block.items) {
      const bool is_made_up = !analysis.is_table(item) && !analysis.select_of(analysis.definition(item));
      const bool may_be_one_row =
          !analysis.shape(item) && std::ranges::any_of(paths.of(item).lookups, [](const Lookup& lookup) {
            return lookup.kind == Lookup::Kind::equal && !lookup.joins();
          });
      if (is_made_up || may_be_one_row || paths.of(item).single ||
          !groups.try_emplace(ties->group_of(item), item).second)
        continue;
      if (first == no_index) {
        first = item;
      } else if (!report.is_full()) {
        report_product(analysis, block, first, item, report);
      }
    }
  }
}

void too_many_joins(const Paths& paths, Report& report) {
  constexpr std::size_t most_tables = 6;
  for (const Block& block : paths.analysis.blocks()) {
    if (block.items.size() <= most_tables) continue;
    const Index item = block.items[most_tables];
    report.add(block.items.size() > 2 * most_tables ? Severity::medium : Severity::low,
               paths.analysis.node(paths.analysis.statement.items[item].node),
               fmt::format("The query joins {} tables; with each, there are more orders to weigh, "
                           "and the planner's estimates drift further.",
                           block.items.size()),
               "Drop the joins whose columns are not needed, or split the query, with the most selective "
               "part first.");
  }
}

void not_in_subquery(const Paths& paths, Report& report) {
  const Analysis& analysis = paths.analysis;
  for (const Node test : analysis.nodes(NodeKind::in)) {
    if (!test.wrapped().parent().is(NodeKind::negation) || !test.second().is(NodeKind::subquery)) continue;
    const Block* inner = select_in(analysis, test.second());
    if (test.second().body().is(NodeKind::values)) continue;
    const bool is_plain = inner && inner->outputs.size() == 1 && !inner->items.empty();
    const std::optional<Reference> column = is_plain ? analysis.reference(inner->outputs[0]) : std::nullopt;
    const auto excludes_null = [&](const Condition& condition) {
      const Node asked = condition.node.is(NodeKind::negation) && condition.node.first().null_test() == true
                             ? condition.node.first().first()
                             : Node();
      const std::optional<Reference> other = analysis.reference(asked);
      return other && other->same_column(*column);
    };
    const bool never_null =
        column && ((column->column && !column->column->nullable && !inner->has_outer_joins) ||
                   std::ranges::any_of(inner->conditions, excludes_null));
    if (never_null && (analysis.engine.plans_not_in || paths.of(column->item).indexed)) continue;
    const std::string value = column ? column->node.excerpt() : "a value";
    report.add(never_null ? weight_of(analysis, column->item) : Severity::medium, test,
               never_null ? fmt::format("{} cannot plan NOT IN as an anti-join, and reads the subquery again "
                                        "for each row once it outgrows memory.",
                                        analysis.engine.name)
                          : fmt::format("If {} is NULL in any row of the subquery, NOT IN is true for no row "
                                        "at all; planners handle it badly for that reason.",
                                        value),
               not_exists(analysis, column, test.first()));
  }
}

void correlated_subquery(const Paths& paths, Report& report) {
  constexpr double few_runs = 100;
  const Analysis& analysis = paths.analysis;
  // For each node, whether it lies in a select list with no other query between.
  std::vector<bool> selected(analysis.statement.tree.nodes.size());
  for (auto i = static_cast<Index>(selected.size()); i-- > 0;) {
    const Node subquery = analysis.node(i), around = subquery.parent();
    selected[i] =
        around && !around.is(NodeKind::subquery) && (around.is(NodeKind::output) || selected[around.index()]);
    const Block* outer = selected[i] ? analysis.block_at(around) : nullptr;
    const Block* inner = outer ? select_in(analysis, subquery) : nullptr;
    if (!inner || inner->items.empty() || outer->references_in(subquery).empty() ||
        !std::ranges::all_of(inner->items, [&](Index item) {
          return analysis.statement.items[item].kind != sql::FromItem::Kind::function;
        }))
      continue;
    const Reference& link = outer->references_in(subquery)[0];
    const bool is_indexed =
        std::ranges::all_of(inner->items, [&](Index item) { return paths.of(item).indexed; });
    const bool is_cheap = std::ranges::all_of(
        inner->items, [&](Index item) { return paths.of(item).indexed || is_small(analysis, item); });
    const bool is_sort_key = outer->order_by.first().first() &&
                             analysis.selected(*outer, outer->order_by.first().first()).holds(i);
    const bool runs_seldom = (outer->row_limit().value_or(few_runs + 1) <= few_runs && !is_sort_key) ||
                             paths.of(link.item).indexed;
    if (paths.of(link.item).single || (is_indexed && runs_seldom)) continue;
    const Index item = inner->items[0];
    const bool scans = !is_cheap && indexes_of(analysis, item) && !paths.of(item).indexed;
    report.add(
        is_cheap || runs_seldom ? Severity::low
        : scans                 ? std::min(Severity::medium, weight_of(analysis, item))
                                : Severity::medium,
        subquery,
        fmt::format("The subquery depends on {}, so it runs once for each row of {}{}.", link.node.excerpt(),
                    sized_name(analysis, link.item),
                    scans ? fmt::format(", and reads all of {} each time", sized_name(analysis, item)) : ""),
        fmt::format("LEFT JOIN {} instead{}.", analysis.name_of(item),
                    inner->aggregates > 0
                        ? fmt::format(", grouped by the column that matches {}", link.node.excerpt())
                        : ""));
  }
}

void count_as_exists(const Paths& paths, Report& report) {
  const Analysis& analysis = paths.analysis;
  for (const Node test : analysis.nodes(NodeKind::infix)) {
    if (test.comparison() == none) continue;
    const bool count_is_left = test.first().constant().kind == Constant::Kind::none;
    const Node count = (count_is_left ? test.first() : test.second()).bare();
    const std::optional<bool> any =
        asks_for_any(test.comparison(), count_is_left ? test.second() : test.first(), count_is_left);
    const Block* block = counts_rows(count) ? analysis.block_at(count) : select_in(analysis, count);
    if (!any || !block || block->group_by || block->aggregates != 1 || block->outputs.size() != 1 ||
        block->items.empty())
      continue;
    if (!counts_rows(count) && !counts_rows(block->outputs[0].bare())) continue;
    const Index item = block->items[0];
    report.add(paths.of(item).indexed ? Severity::low : std::max(Severity::medium, weight_of(analysis, item)),
               test,
               fmt::format("It counts every matching row of {} only to learn whether there is one.",
                           analysis.name_of(item)),
               fmt::format("Write {}EXISTS (SELECT 1 FROM {}{}), which stops at the first.",
                           *any ? "" : "NOT ", analysis.name_of(item), block->where ? " WHERE ..." : ""));
  }
}

void huge_in_list(const Paths& paths, Report& report) {
  constexpr std::size_t long_list = 200, very_long_list = 1000;
  for (const Node test : paths.analysis.nodes(NodeKind::in)) {
    const std::size_t count = test.second().is(NodeKind::row) ? test.second().children().size() : 0;
    if (count <= long_list) continue;
    report.add(
        count > very_long_list ? Severity::medium : Severity::low, test,
        fmt::format("The list for {} has {} values, which are parsed and planned one by one.",
                    test.first().excerpt(), count),
        fmt::format("Join to a table or subquery that holds the values, or send them in batches of {}.",
                    long_list));
  }
}

}  // namespace sluice::advice
