#include <fmt/core.h>

#include <algorithm>

#include "advice/mistakes.hpp"
#include "advice/values.hpp"
#include "base/text.hpp"
#include "sql/builtin_lists.hpp"
#include "sql/grammar.hpp"

namespace sluice::advice {
namespace {

/// The FROM items near the node, nearest first.
std::vector<Index> items_around(const Analysis& analysis, Node node) {
  constexpr std::size_t most = 16;
  std::vector<Index> items;
  for (const Block* block = analysis.block_at(node); block; block = analysis.block_at(block->node.parent())) {
    for (const Index item : block->items) {
      if (items.size() == most) return items;
      items.push_back(item);
    }
  }
  return items;
}

std::string tables_named(const Analysis& analysis, std::span<const Index> items) {
  std::vector<std::string> names;
  for (const Index item : items) names.push_back(analysis.name_of(item));
  return join(names, " or ");
}

void report_unknown(const Analysis& analysis, Report& report, Node node, std::string_view name,
                    std::span<const Index> items) {
  constexpr std::size_t longest_name = 200;
  std::vector<std::string> names;
  for (const Index item : items) {
    const catalog::Shape* shape = analysis.shape(item);
    if (!shape || report.is_full()) continue;
    for (const catalog::Column& column : shape->columns) {
      if (!column.internal) names.push_back(column.name);
    }
  }
  const std::string wanted = one_line(name, longest_name);
  const std::vector<std::string> close = close_names(wanted, names);
  std::string fix = close.empty()
                        ? names.empty() ? "Correct the name." : fmt::format("Use one of {}.", join(names))
                        : fmt::format("Close names: {}.", join(close));
  if (!close.empty() && equal_ignoring_case(close[0], wanted)) {
    fix += " Letter case counts in quotes, and a name with capitals needs them.";
  } else if (node.text().starts_with('"') && node.parent().comparison() != none &&
             node.parent().second() == node) {
    fix = fmt::format("If it is text, put it in single quotes: '{}'. {}", wanted, close.empty() ? "" : fix);
  }
  report.add(node,
             items.empty()
                 ? fmt::format("There is no column {} here.", wanted)
                 : fmt::format("There is no column {} in {}.", wanted, tables_named(analysis, items)),
             std::string(trim(fix)));
}

bool lists_columns(const Analysis& analysis, Index item) {
  return analysis.shape(item) && !analysis.shape(item)->columns.empty();
}

bool is_unknown(const Analysis& analysis, Node column) {
  // The WHERE of SHOW is about the columns of its report.
  return analysis.binding(column).kind == sql::Binding::Kind::unknown &&
         analysis.statement.kind != sql::StatementKind::show;
}

bool is_system_column(const Analysis& analysis, std::string_view name) {
  return sql::lists_word(analysis.statement.syntax.dialect->grammar.system_columns, to_lower(name));
}

}  // namespace

void unresolved(const Analysis& analysis, Report& report) {
  if (!analysis.unbound().empty())
    report.add(analysis.node(analysis.statement.root), "Its columns are not checked.", analysis.unbound());
}

void unknown_qualifier(const Analysis& analysis, Report& report) {
  for (const Node node : analysis.nodes(NodeKind::column)) {
    const std::string_view qualifier = node.column()->table;
    if (qualifier.empty() || !is_unknown(analysis, node) || analysis.binding(node).item != no_index) continue;
    std::vector<std::string> names;
    for (const Index item : items_around(analysis, node)) {
      const std::string_view name = analysis.statement.items[item].name;
      if (!name.empty()) names.push_back(one_line(name, 64));
    }
    report.add(node, fmt::format("No table or alias {} is in reach here.", one_line(qualifier, 200)),
               names.empty() ? "Add it to FROM."
                             : fmt::format("Add it to FROM, or use {}. An alias hides its table's name.",
                                           join(names, " or ")));
  }
}

void unknown_column(const Analysis& analysis, Report& report) {
  for (const Node node : analysis.nodes(NodeKind::column)) {
    const sql::ColumnRef& written = *node.column();
    const Index item = analysis.binding(node).item;
    if (is_unknown(analysis, node) && (written.table.empty() || item != no_index))
      report_unknown(analysis, report, node, written.name,
                     item == no_index ? items_around(analysis, node) : std::vector{item});
  }
  for (const Insertion& insertion : insertions_of(analysis)) {
    if (!lists_columns(analysis, insertion.item)) continue;
    std::size_t place = 0;
    for (const Node name : insertion.names.children()) {
      if (!insertion.columns[place++] && !is_system_column(analysis, name.token().value))
        report_unknown(analysis, report, name, name.token().value, std::vector{insertion.item});
    }
  }
  for (const Node join_node : analysis.nodes(NodeKind::join)) {
    for (const Node side : {join_node.first(), join_node.second()}) {
      if (!side.is(NodeKind::table) || !lists_columns(analysis, side->entry) ||
          analysis.statement.items[side->entry].renames_columns)
        continue;
      for (const Node name : join_node.child(NodeKind::names).children()) {
        if (!analysis.find_column(side->entry, name.token().value))
          report_unknown(analysis, report, name, name.token().value, std::vector{side->entry});
      }
    }
  }
}

void ambiguous_column(const Analysis& analysis, Report& report) {
  for (const Node node : analysis.nodes(NodeKind::column)) {
    const sql::Binding& bound = analysis.binding(node);
    if (bound.kind != sql::Binding::Kind::ambiguous || bound.item == no_index) continue;
    const std::string name = node.excerpt();
    std::vector<std::string> choices;
    for (const Index item : items_around(analysis, node)) {
      if (item == bound.item || (analysis.block_of(item) == analysis.block_of(bound.item) &&
                                 analysis.find_column(item, node.column()->name)))
        choices.push_back(one_line(analysis.statement.items[item].name, 64) + '.' + name);
    }
    report.add(node, fmt::format("More than one column here is named {}.", name),
               choices.empty() || !node.column()->table.empty()
                   ? "Give each an alias of its own."
                   : fmt::format("Say which: {}.", join(choices, " or ")));
  }
}

}  // namespace sluice::advice
