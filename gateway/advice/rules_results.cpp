// Queries that return, sort or compare more than they need.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "advice/slowness.hpp"
#include "advice/truth.hpp"
#include "base/text.hpp"
#include "sql/builtin_lists.hpp"

namespace sluice::advice {
namespace {

bool is_star(Node output) {
  return output.column() && output.column()->star;
}

/// The items that a star stands for.
std::vector<Index> items_of_star(const Block& block, Node star) {
  if (!star.column()->table.empty()) return {star.column()->item};
  return {block.items.begin(),
          block.items.begin() + static_cast<std::ptrdiff_t>(std::min(block.items.size(), Paths::most_items))};
}

bool has_limit(const Block& block) {
  return block.limit || (block.in_set_operation && block.query.child(NodeKind::limit));
}

/// The item with the most rows, by the estimates that there are.
Index largest_item(const Analysis& analysis, const Block& block) {
  return *std::ranges::max_element(block.items, {}, [&](Index item) {
    const catalog::Shape* shape = analysis.shape(item);
    return shape && shape->rows ? *shape->rows : UINT64_MAX;
  });
}

/// That of the block's first item, for an example; else a description.
std::string key_of(const Analysis& analysis, const Block* block) {
  if (const catalog::Shape* shape =
          block && !block->items.empty() ? analysis.shape(block->items[0]) : nullptr) {
    for (const catalog::Key& key : shape->keys) {
      if (key.kind == catalog::Key::Kind::primary) return join(key.columns);
    }
  }
  return "a unique key";
}

/// The plain columns that it selects, with those of its stars.
std::vector<Reference> selected_columns(const Analysis& analysis, const Block& block) {
  std::vector<Reference> columns;
  for (const Node output : block.outputs) {
    if (const std::optional<Reference> column = analysis.reference(output)) columns.push_back(*column);
    if (!is_star(output)) continue;
    for (const sql::ItemColumn& entry : analysis.binding(output).expansion) {
      const catalog::Shape* shape = entry.origin ? analysis.shape(entry.item) : nullptr;
      if (shape) columns.push_back({output, entry.name, entry.item, &shape->columns[entry.origin.column]});
    }
  }
  return columns;
}

bool groups_plainly(const Analysis& analysis, const Block& block) {
  const auto is_set = [](Node key) {
    return key.is(NodeKind::form, "grouping"_kw) || sql::lists_word("cube rollup", key.function());
  };
  const std::string_view text = analysis.statement.text(block.group_by->span);
  constexpr std::string_view rollup = "rollup";
  return block.group_by.first() && std::ranges::none_of(block.group_by.children(), is_set) &&
         !equal_ignoring_case(text.substr(text.size() - rollup.size()), rollup);
}

/// Why no two of its rows are alike even without DISTINCT, or nothing.
std::string_view why_unique(const Paths& paths, const Truths& truths, const Block& block) {
  const Analysis& analysis = paths.analysis;
  // A function in the select list may give several rows for one.
  const auto may_multiply = [](Node output) { return output.is(NodeKind::call) && !is_aggregate(output); };
  if (std::ranges::any_of(block.outputs, may_multiply)) return {};
  if (block.is_one_aggregate_row()) return "an aggregate without GROUP BY gives one row";
  if (!block.group_by) {
    if (block.items.empty() || !paths.is_unique_by(block, selected_columns(analysis, block))) return {};
    return paths.is_unique_by(block, {}) ? "the conditions leave one row at most"
                                         : "the selected columns hold a unique key";
  }
  std::unordered_set<std::uint64_t> selected;
  for (const Node output : block.outputs) selected.insert(truths.form(output));
  const auto is_selected = [&](Node key) {
    return selected.contains(truths.form(analysis.selected(block, key)));
  };
  return groups_plainly(analysis, block) && std::ranges::all_of(block.group_by.children(), is_selected)
             ? "every key of GROUP BY is selected"
             : "";
}

/// Whether they read one table by different columns, as is advised in place of an OR.
bool stand_for_or(const Analysis& analysis, const Block& a, const Block& b) {
  if (a.items.empty() || b.items.empty() || !a.where || !b.where ||
      analysis.name_of(a.items[0]) != analysis.name_of(b.items[0]))
    return false;
  return !std::ranges::equal(a.references_in(a.where), b.references_in(b.where), equal_ignoring_case,
                             &Reference::name, &Reference::name);
}

/// Whether they select different constants in one place.
bool are_disjoint(const Block& a, const Block& b) {
  for (std::size_t i = 0; i < std::min(a.outputs.size(), b.outputs.size()); ++i) {
    const Constant x = a.outputs[i].constant(), y = b.outputs[i].constant();
    if (x.kind == y.kind &&
        (x.number != y.number || (x.kind == Constant::Kind::string && !equal_ignoring_case(x.text, y.text))))
      return true;
  }
  return false;
}

bool is_random(Node key) {
  return sql::lists_word("gen_random_uuid newid rand random uuid", key.function());
}

}  // namespace

void select_star(const Paths& paths, Report& report) {
  const Analysis& analysis = paths.analysis;
  const auto hands_on = [&](const Block& block) {
    return block.role == Role::result && std::ranges::any_of(block.outputs, is_star) &&
           !std::ranges::all_of(block.items, [&](Index item) { return analysis.is_table(item); });
  };
  // A star in a subquery costs nothing unless the result has one too.
  const bool inner_stars_count = std::ranges::any_of(analysis.blocks(), hands_on);
  for (const Block& block : analysis.blocks()) {
    if (block.role != Role::result && !(block.role == Role::table && inner_stars_count)) continue;
    for (const Node star : block.outputs) {
      if (!is_star(star) || report.is_full()) continue;
      std::vector<std::string> tables, columns;
      for (const Index item : items_of_star(block, star)) {
        if (!analysis.is_table(item)) continue;
        tables.push_back(analysis.name_of(item));
        if (!analysis.shape(item)) continue;
        for (const catalog::Column& column : analysis.shape(item)->columns) {
          if (!column.hidden) columns.push_back(column.name);
        }
      }
      if (tables.empty()) continue;
      report.add(star,
                 fmt::format("{} fetches every column of {}, needed or not, and changes when the table does.",
                             star.excerpt(), join(tables)),
                 columns.empty() ? "Name the columns that are needed."
                                 : fmt::format("Name only those that are needed from: {}.", join(columns)));
    }
  }
}

void unbounded_read(const Paths& paths, Report& report) {
  const Analysis& analysis = paths.analysis;
  for (const Block& block : analysis.blocks()) {
    if (block.role != Role::result || block.items.empty() || has_limit(block) || block.aggregates > 0 ||
        block.group_by || block.distinct)
      continue;
    const auto is_whole_table = [&](Index item) {
      return analysis.is_table(item) && !paths.of(item).filtered;
    };
    const Index item = largest_item(analysis, block);
    if (!std::ranges::all_of(block.items, is_whole_table) || is_small(analysis, item)) continue;
    const auto only_joins = [&](const Condition& condition) {
      const std::vector<Lookup> lookups = paths.lookups_in(block, condition.node);
      return condition.join ||
             (!lookups.empty() && lookups[0].joins() && lookups[0].kind == Lookup::Kind::equal) ||
             (block.references_in(condition.node).empty() &&
              Truths(analysis, condition.node).of(condition.node) == Truth::always);
    };
    if (!std::ranges::all_of(block.conditions, only_joins)) continue;
    const bool is_sized = analysis.shape(item) && analysis.shape(item)->rows;
    report.add(is_sized ? weight_of(analysis, item) : Severity::low,
               analysis.node(analysis.statement.items[item].node),
               fmt::format("With no filter and no LIMIT, the query returns every row of {}{}.",
                           sized_name(analysis, item), is_sized ? "" : ", however many there are"),
               fmt::format("Add a WHERE, or ORDER BY {} with a LIMIT.", key_of(analysis, &block)));
  }
}

void deep_offset(const Paths& paths, Report& report) {
  constexpr double deep = 1000, deeper = 10'000, deepest = 100'000;
  const Analysis& analysis = paths.analysis;
  for (const Node offset : analysis.nodes(NodeKind::offset)) {
    const Constant count = offset.first().constant();
    if (count.number < deep) continue;
    const Node key = offset.parent().child(NodeKind::order_by).first();
    const std::string name =
        key ? key.first().excerpt() : key_of(analysis, analysis.select_of(offset.parent()));
    report.add(
        count.number < deeper    ? Severity::low
        : count.number < deepest ? Severity::medium
                                 : Severity::high,
        offset,
        fmt::format("To skip {} rows, the engine produces them all and throws them away.",
                    offset.first().excerpt()),
        key && key.first()
            ? fmt::format("Go on from the last row of the page before: WHERE {} {} ?, in the same order.",
                          name, key.token().keyword == "desc"_kw ? '<' : '>')
            : fmt::format("Order by {}, and filter for values past the last row of the page before.", name));
  }
}

void limit_without_order(const Paths& paths, Report& report) {
  const Analysis& analysis = paths.analysis;
  const auto is_any_row_enough = [&](const Block& block) {
    const auto is_constant = [&](Node output) { return output.constant().kind != Constant::Kind::none; };
    const auto may_be_key = [&](Index item) {
      return !analysis.shape(item) &&
             std::ranges::count(paths.of(item).lookups, Lookup::Kind::equal, &Lookup::kind) > 0;
    };
    const auto is_sorted = [&](Index item) {
      const Node source = analysis.definition(item);
      return source.is(NodeKind::table_function) || source.child(NodeKind::query).child(NodeKind::order_by);
    };
    return block.role == Role::existence || block.row_limit() == 0 || block.is_one_aggregate_row() ||
           std::ranges::all_of(block.outputs, is_constant) ||
           std::ranges::all_of(block.items, [&](Index item) { return paths.of(item).single; }) ||
           (block.row_limit() == 1 && !block.offset && block.where &&
            std::ranges::any_of(block.items, may_be_key)) ||
           (block.items.size() == 1 && is_sorted(block.items[0]));
  };
  for (const Node limit : analysis.nodes(NodeKind::limit)) {
    const Node query = limit.parent();
    const Block* block = analysis.select_of(query);
    if (!query.body() || query.child(NodeKind::order_by) || query.is(NodeKind::insert)) continue;
    if (block ? block->order_by || block->limit != limit || is_any_row_enough(*block)
              : !query.body().is(NodeKind::set_operation))
      continue;
    const Node offset = query.child(NodeKind::offset);
    const bool pages = offset && offset.first().constant().text != "0";
    report.add(pages ? Severity::medium : Severity::low, limit,
               pages ? "Without ORDER BY, pages can repeat some rows and miss others."
                     : "Without ORDER BY, which rows the limit keeps can change from one run to the next.",
               fmt::format("Add ORDER BY {}{}.",
                           block && !block->group_by && !block->distinct ? key_of(analysis, block)
                                                                         : "the selected columns",
                           pages ? "" : ", unless any rows will do"));
  }
}

void random_order(const Paths& paths, Report& report) {
  const Analysis& analysis = paths.analysis;
  for (const Block& block : analysis.blocks()) {
    const Node key = block.order_by.first().first();
    if (block.items.empty() || !key || !is_random(analysis.selected(block, key))) continue;
    const Index item = largest_item(analysis, block);
    if (paths.of(item).indexed) continue;
    const std::string_view sampling = analysis.is_table(item) ? analysis.engine.sampling : "";
    report.add(
        weight_of(analysis, item), key,
        fmt::format("ORDER BY {} reads every row of {} and draws a number for it, however few are kept.",
                    key.excerpt(), sized_name(analysis, item)),
        fmt::format("Draw values of {} in the application and look them up{}.", key_of(analysis, &block),
                    sampling.empty()
                        ? ""
                        : ", or read FROM " + fmt::format(fmt::runtime(sampling), analysis.name_of(item))));
  }
}

void union_without_all(const Paths& paths, Report& report) {
  const Analysis& analysis = paths.analysis;
  const auto removes_duplicates = [](Node node) {
    return node.is(NodeKind::set_operation, "union"_kw) && node.token(1).keyword != "all"_kw;
  };
  for (const Node operation : analysis.nodes(NodeKind::set_operation)) {
    // UNION DISTINCT says that it is meant.
    if (!removes_duplicates(operation) || removes_duplicates(operation.parent()) ||
        operation.token(1).keyword == "distinct"_kw)
      continue;
    const Block* last = analysis.select_of(operation.second());
    const Block* other = analysis.select_of(
        operation.first().is(NodeKind::set_operation) ? operation.first().second() : operation.first());
    if (!last || !other || (last->items.empty() && other->items.empty())) continue;
    const sql::Span word = operation.token().span;
    if ((last->role == Role::membership || last->role == Role::existence) && !has_limit(*last)) {
      report.add(Severity::low, word, "UNION removes duplicates that IN and EXISTS ignore anyway.",
                 "Write UNION ALL.");
      continue;
    }
    const auto is_recursion = [&](Index item) {
      const Node source = analysis.definition(item);
      return source.is(NodeKind::cte) && source.holds(operation.index());
    };
    const bool disjoint = are_disjoint(*last, *other);
    // A recursion needs UNION to end a cycle.
    if (std::ranges::any_of(last->items, is_recursion) ||
        (!disjoint && stand_for_or(analysis, *last, *other)))
      continue;
    report.add(
        Severity::low, word,
        fmt::format("UNION sorts or hashes all rows to remove duplicates{}.",
                    disjoint ? ", though its sides select different constants and cannot overlap" : ""),
        disjoint ? "Write UNION ALL, unless one side has duplicates of its own."
                 : "Write UNION ALL, if duplicates cannot occur or do no harm.");
  }
}

void having_without_aggregate(const Paths& paths, Report& report) {
  const Analysis& analysis = paths.analysis;
  for (const Block& block : analysis.blocks()) {
    if (!block.having || (block.group_by && !groups_plainly(analysis, block))) continue;
    std::unordered_set<std::string> keys, aliases;
    for (const Node output : block.outputs) {
      if (output.next().is(NodeKind::name)) aliases.insert(to_lower(output.next().token().value));
    }
    for (const Reference& key : block.references_in(block.group_by)) keys.insert(to_lower(key.name));
    for (const Node condition : block.having.first().operands({NodeKind::conjunction})) {
      const std::span<const Reference> columns = block.references_in(condition);
      bool needs_groups = columns.empty(), calls = false;
      // Backwards, a subquery is met before all that it holds.
      for (Index i = condition.index() + 1; i-- > condition->first_descendant && !needs_groups;) {
        const Node node = analysis.node(i);
        const bool is_alias =
            node.column() && (!analysis.reference(node) || (node.column()->table.empty() &&
                                                            aliases.contains(to_lower(node.column()->name))));
        needs_groups = is_aggregate(node) || node.is(NodeKind::subquery) || is_alias;
        calls |= node.is(NodeKind::call);
      }
      // A function of a column that is no key can only be an aggregate.
      const auto is_key = [&](const Reference& column) { return keys.contains(to_lower(column.name)); };
      if (needs_groups || (calls && !std::ranges::all_of(columns, is_key))) continue;
      report.add(condition,
                 fmt::format("{} has no aggregate, so it can drop rows before they are grouped.",
                             condition.excerpt()),
                 fmt::format("Move {} from HAVING to WHERE.", condition.excerpt()));
    }
  }
}

void needless_distinct(const Paths& paths, Report& report) {
  const Analysis& analysis = paths.analysis;
  std::optional<Truths> truths;
  for (const Block& block : analysis.blocks()) {
    if (!block.distinct || block.distinct.first()) continue;
    if (!truths) truths.emplace(analysis, analysis.node(analysis.statement.root));
    const bool is_test = (block.role == Role::membership || block.role == Role::existence) &&
                         !has_limit(block) && !block.offset;
    const std::string_view why =
        is_test ? "IN and EXISTS ignore duplicates" : why_unique(paths, *truths, block);
    if (!why.empty())
      report.add(block.distinct, fmt::format("DISTINCT changes nothing here, since {}.", why),
                 "Remove DISTINCT.");
  }
}

}  // namespace sluice::advice
