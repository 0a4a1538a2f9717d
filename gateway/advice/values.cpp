#include "advice/values.hpp"

#include <charconv>

namespace sluice::advice {
namespace {

Insertion insertion_at(const Analysis& analysis, Node node, Index item) {
  Insertion insertion{node,
                      item,
                      node.child(NodeKind::names),
                      node.is(NodeKind::insert) ? node.body() : node.child(NodeKind::values),
                      {}};
  for (const Node name : insertion.names.children())
    insertion.columns.push_back(analysis.find_column(item, name.token().value));
  const Shapes::Table table = analysis.known(item);
  if (insertion.names || !table.shape || table.lacks_columns) return insertion;
  for (const catalog::Column& column : table.shape->columns) {
    if (!column.hidden && !(column.generated && analysis.engine.inserts_skip_generated))
      insertion.columns.push_back(&column);
  }
  return insertion;
}

/// The lists of expressions that make up its rows, as far as they can be matched with columns.
std::vector<std::vector<Node>> rows_of(const Analysis& analysis, const Insertion& insertion) {
  std::vector<std::vector<Node>> rows;
  if (insertion.rows.is(NodeKind::values)) {
    for (const Node row : insertion.rows.children()) rows.push_back(row.children());
  } else if (insertion.rows.is(NodeKind::select)) {
    rows.push_back(analysis.block_at(insertion.rows)->outputs);
  }
  // With a wrong count, which value is meant for which column is anyone's guess.
  std::erase_if(rows, [&](const std::vector<Node>& row) { return row.size() != insertion.columns.size(); });
  return rows;
}

}  // namespace

std::vector<Insertion> insertions_of(const Analysis& analysis) {
  std::vector<Insertion> insertions;
  for (const Block& block : analysis.blocks()) {
    if (block.items.empty()) continue;
    if (block.node.is(NodeKind::insert))
      insertions.push_back(insertion_at(analysis, block.node, block.items[0]));
    for (const Node action : block.node.children(NodeKind::merge_action)) {
      if (action.token().keyword == "insert"_kw)
        insertions.push_back(insertion_at(analysis, action, block.items[0]));
    }
  }
  return insertions;
}

std::vector<Meeting> stored_values(const Analysis& analysis) {
  std::vector<Meeting> meetings;
  for (const Insertion& insertion : insertions_of(analysis)) {
    for (const std::vector<Node>& row : rows_of(analysis, insertion)) {
      for (std::size_t i = 0; i < row.size(); ++i) {
        if (insertion.columns[i])
          meetings.push_back({insertion.columns[i], insertion.item, row[i], {}, true});
      }
    }
  }
  for (const Node assignment : analysis.nodes(NodeKind::set_item)) {
    const bool inserted = assignment.parent().parent().is(NodeKind::insert);
    const bool in_rows = assignment.first().is(NodeKind::row) && assignment.second().is(NodeKind::row);
    Node target = in_rows ? assignment.first().first() : assignment.first();
    Node value = in_rows ? assignment.second().first() : assignment.second();
    for (; target && value; target = in_rows ? target.next() : Node(), value = value.next()) {
      if (const std::optional<Reference> column = analysis.reference(target); column && column->column)
        meetings.push_back({column->column, column->item, value, {}, inserted});
    }
  }
  return meetings;
}

std::vector<Meeting> compared_values(const Analysis& analysis) {
  std::vector<Meeting> meetings;
  for (Index i = 0; i < analysis.statement.tree.nodes.size(); ++i) {
    const Node node = analysis.node(i);
    const auto meet = [&](Node operand, Node first_value, bool and_the_rest) {
      const std::optional<Reference> column = analysis.reference(operand);
      if (!column || !column->column) return;
      for (Node value = first_value; value; value = and_the_rest ? value.next() : Node())
        meetings.push_back({column->column, column->item, value, node});
    };
    if (node.comparison() != none) {
      meet(node.first(), node.second(), false);
      meet(node.second(), node.first(), false);
    } else if (node.is(NodeKind::between)) {
      meet(node.first(), node.second(), true);
    } else if (node.is(NodeKind::in) && node.second().is(NodeKind::row)) {
      meet(node.first(), node.second().first(), true);
    }
  }
  return meetings;
}

std::string label_of(const Analysis& analysis, Index item, const catalog::Column& column) {
  return analysis.name_of(item) + '.' + column.name;
}

std::optional<std::chrono::year_month_day> date_in(std::string_view text) {
  constexpr std::size_t length = 10;
  if (text.size() < length || text[4] != '-' || text[7] != '-') return std::nullopt;
  const auto read = [text](std::size_t from, std::size_t to, unsigned& part) {
    return std::from_chars(text.data() + from, text.data() + to, part).ptr == text.data() + to;
  };
  unsigned year = 0, month = 0, day = 0;
  if (!read(0, 4, year) || !read(5, 7, month) || !read(8, length, day)) return std::nullopt;
  return std::chrono::year(static_cast<int>(year)) / std::chrono::month(month) / std::chrono::day(day);
}

bool is_number(catalog::Family family) {
  using catalog::Family;
  return family == Family::integer || family == Family::decimal || family == Family::real;
}

}  // namespace sluice::advice
