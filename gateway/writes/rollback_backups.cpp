#include "writes/rollback_backups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <optional>

#include "access/names.hpp"
#include "base/text.hpp"
#include "sql/guard.hpp"

namespace sluice::writes {
namespace {

/// Rows of one table that a write reaches.
struct ReachedRows {
  catalog::Table table;
  std::string query;
  bool deleted = false;
  std::vector<std::string> changed_columns;
};

/// Each query holds that of its parent, so past this a table is backed up whole.
constexpr std::size_t longest_nested_backup = 1000;

ReachedRows written_rows(const Clauses& clauses, const Backup& backup) {
  const sql::Statement& write = clauses.statement();
  const bool replaces = clauses.has_option("replace") ||
                        equal_ignoring_case(write.tokens[write.tree[write.root].token].value, "replace");
  ReachedRows rows{
      backup.table,
      backup.query,
      replaces || write.kind == sql::StatementKind::delete_ || write.kind == sql::StatementKind::merge,
      {}};
  if (write.kind != sql::StatementKind::update) return rows;
  for (const Assignment& assignment : clauses.assignments(clauses.clause(sql::NodeKind::set)))
    rows.changed_columns.emplace_back(assignment.column);
  return rows;
}

catalog::Key::Action action_on(const ReachedRows& parent, const catalog::Key& key) {
  if (parent.deleted) return key.on_delete;
  const bool moves = std::ranges::find_first_of(key.target_columns, parent.changed_columns,
                                                equal_ignoring_case) != key.target_columns.end();
  return moves ? key.on_update : catalog::Key::Action::refuse;
}

std::string points_to(const source::Session& session, const catalog::Key& key, const std::string& parents) {
  std::vector<std::string> own, theirs;
  for (const std::string& column : key.columns) own.push_back(access::quoted(session, column));
  for (const std::string& column : key.target_columns)
    theirs.push_back("parent." + access::quoted(session, column));
  return fmt::format(" WHERE ({}) IN (SELECT {} FROM ({}) parent)", join(own), join(theirs), parents);
}

std::optional<catalog::Table> table_with(const access::View& view, const catalog::Referrer& referrer) {
  const std::string_view name = referrer.table;
  const auto namesakes = view.catalog.tables(view.lease, {&name, 1}, view.age)[0];
  const auto found = std::ranges::find(*namesakes, referrer.schema, &catalog::Table::schema);
  return found == namesakes->end() ? std::nullopt : std::optional(*found);
}

/// `*`, or the names of the columns where that would leave some out or be refused.
std::optional<std::string> backup_outputs(const source::Session& session, const access::VisibleShape& shape,
                                          const std::string& qualifier) {
  if (!shape.lacks_columns && std::ranges::none_of(shape.columns, &catalog::Column::hidden))
    return qualifier + '*';
  if (has_unsafe_name(shape)) return std::nullopt;
  std::vector<std::string> outputs;
  for (const catalog::Column& column : shape.columns) {
    if (!column.internal) outputs.push_back(qualifier + access::quoted(session, column.name));
  }
  return join(outputs);
}

}  // namespace

bool is_hidden_by_cte(const sql::Statement& write, const access::VisibleShape& shape) {
  return std::ranges::any_of(
      write.ctes, [&](const sql::Cte& cte) { return equal_ignoring_case(cte.name, shape.table.name); });
}

bool has_unsafe_name(const catalog::Shape& shape) {
  const auto is_unsafe = [](const std::string& name) { return name.find_first_of("\\\r\n") != name.npos; };
  return is_unsafe(shape.table.schema) || is_unsafe(shape.table.name) ||
         std::ranges::any_of(shape.columns, is_unsafe, &catalog::Column::name);
}

std::optional<std::string> backup_query(const access::View& view, const Clauses& clauses, sql::Index item,
                                        const access::VisibleShape& shape) {
  const sql::Statement& write = clauses.statement();

  const bool matches_rows =
      (write.kind == sql::StatementKind::update || write.kind == sql::StatementKind::delete_) &&
      !is_hidden_by_cte(write, shape);
  const std::string qualifier = matches_rows ? clauses.qualifier(view.session(), item) : "";
  const std::optional<std::string> outputs = backup_outputs(view.session(), shape, qualifier);
  if (!outputs) return std::nullopt;
  std::string query = matches_rows ? clauses.select_matched(*outputs)
                                   : fmt::format("SELECT {} FROM {}", *outputs,
                                                 clauses.text(write.tables[write.items[item].target].span));
  try {
    sql::guard_read(sql::parse(query, write.syntax));
  } catch (const Error&) {
    return std::nullopt;
  }
  return query;
}

void add_cascades(const access::View& view, const Clauses& clauses, std::vector<Backup>& backups) {
  using Action = catalog::Key::Action;
  const source::Session& session = view.session();
  // A CTE could hide a table from a query around it, and a masked key matches nothing.
  const bool may_nest = clauses.statement().ctes.empty() && !view.policy.has_column_rules();
  std::deque<ReachedRows> reached;
  for (const Backup& backup : backups) reached.push_back(written_rows(clauses, backup));
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const ReachedRows& parent = reached[next];
    if (!parent.deleted && parent.changed_columns.empty()) continue;
    const auto referrers =
        access::visible_shapes(view, {&parent.table, 1}, catalog::Detail::effects)[0].referrers;
    for (const catalog::Referrer& referrer : referrers.value_or(std::vector<catalog::Referrer>())) {
      const Action action = action_on(parent, referrer.key);
      const auto child = action == Action::refuse ? std::nullopt : table_with(view, referrer);
      if (!child) continue;
      const access::VisibleShape shape =
          access::visible_shapes(view, {&*child, 1}, catalog::Detail::columns)[0];
      if (has_unsafe_name(shape)) continue;
      const std::string name =
          access::quoted(session, child->schema) + '.' + access::quoted(session, child->name);
      ReachedRows rows{*child, fmt::format("SELECT {} FROM {}", *backup_outputs(session, shape, ""), name),
                       parent.deleted && (action == Action::cascade || action == Action::unknown),
                       referrer.key.columns};
      // A table that is met again, as in a cycle, is taken whole.
      const auto is_child = [&](const ReachedRows& other) {
        return other.table.schema == child->schema && other.table.name == child->name;
      };
      if (may_nest && parent.query.size() < longest_nested_backup && std::ranges::none_of(reached, is_child))
        rows.query += points_to(session, referrer.key, parent.query);
      const auto is_same = [&](const ReachedRows& other) {
        return other.query == rows.query && other.deleted == rows.deleted &&
               (rows.deleted || other.changed_columns == rows.changed_columns);
      };
      if (std::ranges::any_of(reached, is_same)) continue;
      if (std::ranges::count(backups, rows.query, &Backup::query) == 0)
        backups.push_back({*child, rows.query});
      reached.push_back(std::move(rows));
    }
  }
}

}  // namespace sluice::writes
