#include "sql/statistics.hpp"

#include <algorithm>
#include <set>

#include "sql/builtin_lists.hpp"

namespace sluice::sql {
namespace {

constexpr std::string_view sample_columns = "histogram_bounds most_common_elems most_common_vals";
constexpr std::string_view naming_columns = "attname schemaname tablename";
constexpr std::string_view figure_columns =
    "avg_width correlation elem_count_histogram inherited most_common_elem_freqs most_common_freqs "
    "n_distinct "
    "null_frac";
constexpr std::string_view secret_places =
    "pg_authid pg_catalog pg_subscription pg_user_mapping rolpassword subconninfo umoptions";

/// FROM items that are pg_stats.
struct StatisticsItems {
  std::set<Index> items;
  std::set<Index> scopes;
  std::set<std::string_view> names;
};

bool reads_samples(const StatisticsItems& uses, const ColumnRef& column) {
  if (lists_word(sample_columns, column.name)) return true;
  if (column.table.empty())
    return column.star ? uses.scopes.contains(column.scope) : uses.names.contains(column.name);
  return uses.names.contains(column.table) && !lists_word(naming_columns, column.name) &&
         !lists_word(figure_columns, column.name);
}

bool is_innocent_name(const Statement& statement, const Node& node) {
  const std::string_view text = statement.text(node.span);
  if (node.kind != NodeKind::literal || text[0] != '\'') return false;
  const std::string_view name = text.substr(1, text.size() - 2);
  return name.find_first_of("'\\") == std::string_view::npos && !lists_word(secret_places, name);
}

/// The column of a condition such as `tablename = 'a'` or `tablename IN ('a', 'b')`; else null.
const ColumnRef* pinned_column(const Statement& statement, const Node& condition) {
  const Tree& tree = statement.tree;
  const bool equals = condition.kind == NodeKind::infix && statement.tokens[condition.token].is_symbol("=");
  if (!equals && condition.kind != NodeKind::in) return nullptr;
  const Node& first = tree[condition.first_child];
  const bool reversed = equals && first.kind != NodeKind::column;
  const Node& left = reversed ? tree[first.next_sibling] : first;
  const auto right = tree.subtree(reversed ? condition.first_child : first.next_sibling);
  const bool innocent = std::all_of(right.begin(), right.end(), [&statement](const Node& node) {
    return node.kind == NodeKind::row || is_innocent_name(statement, node);
  });
  if (!innocent || left.kind != NodeKind::column) return nullptr;
  const ColumnRef& column = statement.columns[left.entry];
  return lists_word(naming_columns, column.name) ? &column : nullptr;
}

}  // namespace

const TableRef* find_open_statistics(const Statement& statement) {
  if (!statement.syntax.dialect->catalog_lists_builtins) return nullptr;
  StatisticsItems uses;
  for (Index i = 0; i < statement.items.size(); ++i) {
    const FromItem& item = statement.items[i];
    if (item.kind != FromItem::Kind::table) continue;
    const TableRef& table = statement.tables[item.target];
    if (table.name != "pg_stats" || (!table.schema.empty() && table.schema != "pg_catalog")) continue;
    if (item.renames_columns || item.hidden_by != no_index) return &table;
    uses.items.insert(i);
    uses.scopes.insert(item.scope);
    uses.names.insert(item.name);
  }
  if (uses.items.empty() || std::none_of(statement.columns.begin(), statement.columns.end(),
                                         [&](const ColumnRef& c) { return reads_samples(uses, c); })) {
    return nullptr;
  }

  const Tree& tree = statement.tree;
  for (const Node& where : tree.nodes) {
    if (where.kind != NodeKind::where || tree[where.parent].kind != NodeKind::select) continue;
    for (std::vector<Index> conditions = {where.first_child}; !conditions.empty();) {
      const Node& condition = tree[conditions.back()];
      conditions.pop_back();
      if (condition.kind == NodeKind::conjunction || condition.kind == NodeKind::row) {
        for (Index part = condition.first_child; part != no_index; part = tree[part].next_sibling)
          conditions.push_back(part);
      }
      const ColumnRef* column = pinned_column(statement, condition);
      if (column == nullptr) continue;
      if (column->table.empty()) uses.scopes.erase(column->scope);
      if (column->item != no_index && statement.items[column->item].scope == column->scope) {
        uses.items.erase(column->item);
      }
    }
  }
  for (const Index i : uses.items) {
    const FromItem& item = statement.items[i];
    if (uses.scopes.contains(item.scope)) return &statement.tables[item.target];
  }
  return nullptr;
}

}  // namespace sluice::sql
