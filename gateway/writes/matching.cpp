#include "writes/matching.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "sql/keyword.hpp"
#include "sql/write_traits.hpp"
#include "writes/rollback_clauses.hpp"

namespace sluice::writes {
namespace {

using sql::Index;
using sql::no_index;
using sql::NodeKind;
using sql::operator""_kw;

/// What ends the query of `node`, unless it has a limit of its own.
std::string limit_for(const Change& change, Index node, std::uint64_t limit) {
  const sql::Tree& tree = change.statement.tree;
  const bool has_own =
      tree.child(node, NodeKind::limit) != no_index || tree.child(node, NodeKind::offset) != no_index;
  return has_own || !sql::write_traits(change.statement.syntax).has_limit ? ""
                                                                          : fmt::format(" LIMIT {}", limit);
}

/// The `values` node of an INSERT that lists its rows.
Index listed_values(const Change& change) {
  const Index query = change.clause(NodeKind::query);
  return query == no_index ? no_index : change.statement.tree.child(query, NodeKind::values);
}

/// The query for `outputs` of the rows that an UPDATE or DELETE matches, or the query of an INSERT; else
/// empty.
std::string query_of_rows(const Change& change, std::string_view outputs, std::uint64_t limit) {
  const Clauses clauses(change.statement, change.parameters);
  const sql::StatementKind kind = change.statement.kind;
  if (kind == sql::StatementKind::update || kind == sql::StatementKind::delete_)
    return clauses.select_matched(outputs) + limit_for(change, change.statement.root, limit);
  const Index query = change.clause(NodeKind::query);
  if (kind != sql::StatementKind::insert || query == no_index) return {};
  const Index with = change.clause(NodeKind::with);
  return (with == no_index ? "" : clauses.text(with) + ' ') + clauses.text(query) +
         limit_for(change, query, limit);
}

/// The first rows of a VALUES list as a query. A DEFAULT or a column there means nothing outside the INSERT.
std::string query_of_values(const Change& change, Index values) {
  const Clauses clauses(change.statement, change.parameters);
  const auto needs_the_table = [&](const sql::Node& node) {
    return node.kind == NodeKind::column || change.statement.tokens[node.token].keyword == "default"_kw;
  };
  std::vector<std::string> selects;
  for (const Index row : clauses.children(values)) {
    std::vector<std::string> outputs;
    for (const Index value : clauses.children(row)) outputs.push_back(clauses.text(value));
    if (outputs.empty() || std::ranges::any_of(change.statement.tree.subtree(row), needs_the_table))
      return {};
    selects.push_back("SELECT " + join(outputs));
    if (selects.size() == sample_size) break;
  }
  return join(selects, " UNION ALL ");
}

std::optional<std::uint64_t> count_rows(const access::View& view, std::string query) {
  std::uint64_t count = 0;
  const bool counted =
      !query.empty() && read_each(view, {std::move(query)}, [&](const source::Rows&) { ++count; });
  return counted && count <= most_rows_counted ? std::optional(count) : std::nullopt;
}

void name_inserted_columns(const Change& change, const access::VisibleShape& shape, StoredRows& sample) {
  const sql::Tree& tree = change.statement.tree;
  std::vector<std::string> names;
  if (const Index list = change.clause(NodeKind::names); list < change.clause(NodeKind::query)) {
    for (Index name = tree[list].first_child; name != no_index; name = tree[name].next_sibling)
      names.emplace_back(change.statement.tokens[tree[name].token].value);
  } else {
    for (const catalog::Column& column : shape.columns) names.push_back(column.name);
  }
  if (names.size() == sample.names.size()) sample.names = std::move(names);
}

}  // namespace

bool truncates(const Change& change) {
  return change.verb() == "truncate"_kw;
}

std::optional<std::uint64_t> listed_rows(const Change& change) {
  if (change.statement.kind != sql::StatementKind::insert) return std::nullopt;
  if (change.clause(NodeKind::query) == no_index) return 1;
  const Index values = listed_values(change);
  if (values == no_index) return std::nullopt;
  return std::ranges::count(change.statement.tree.subtree(values), values, &sql::Node::parent);
}

std::optional<std::uint64_t> count_beforehand(const access::View& view, const Change& change) {
  if (const auto listed = listed_rows(change)) return listed;
  if (!truncates(change)) return count_rows(view, query_of_rows(change, "1", most_rows_counted + 1));

  std::uint64_t total = 0;
  const std::string limit = limit_for(change, change.statement.root, most_rows_counted + 1);
  for (const sql::TableRef& table : change.statement.tables) {
    const auto count =
        count_rows(view, fmt::format("SELECT 1 FROM {}{}", change.statement.text(table.span), limit));
    if (!count) return std::nullopt;
    total += *count;
  }
  return total;
}

std::optional<StoredRows> sample_beforehand(const access::View& view, const Change& change,
                                            const access::VisibleShape& shape) {
  const Index values = listed_values(change);
  std::string query =
      values != no_index
          ? query_of_values(change, values)
          : query_of_rows(change, visible_columns(view, shape, change.target()->name), sample_size);
  auto sample = query.empty() ? std::nullopt : read_sample(view, {std::move(query)});
  if (sample && change.statement.kind == sql::StatementKind::insert)
    name_inserted_columns(change, shape, *sample);
  return sample;
}

}  // namespace sluice::writes
