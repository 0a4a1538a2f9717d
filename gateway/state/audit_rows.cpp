#include "state/audit_rows.hpp"

#include <algorithm>

#include "state/stored_text.hpp"

namespace sluice::state {
namespace {

constexpr std::int64_t most_pruned_at_once = 20'000;

struct AuditColumn {
  std::string_view name;
  Value (*value_of)(const Entry&);
};

constexpr std::array<AuditColumn, 15> audit_columns = {{
    {"time_us", [](const Entry& e) { return Value(e.time); }},
    {"caller", [](const Entry& e) { return Value(e.caller); }},
    {"tool", [](const Entry& e) { return Value(e.tool); }},
    {"source", [](const Entry& e) { return Value(e.source); }},
    {"sql", [](const Entry& e) { return Value(e.sql); }},
    {"outcome", [](const Entry& e) { return Value(e.outcome); }},
    {"duration_us", [](const Entry& e) { return Value(e.duration.count()); }},
    {"row_count", [](const Entry& e) { return Value(e.rows); }},
    {"error", [](const Entry& e) { return Value(e.error); }},
    {"parameters", [](const Entry& e) { return Value(e.parameters); }},
    {"file", [](const Entry& e) { return Value(e.file); }},
    {"line", [](const Entry& e) { return e.line > 0 ? Value(std::int64_t{e.line}) : Value(); }},
    {"statement_id", [](const Entry& e) { return Value(e.statement_id); }},
    {"approval_id", [](const Entry& e) { return Value(e.approval_id); }},
    {"rollback_plan", [](const Entry& e) { return Value(e.rollback_plan); }},
}};

std::string insert_statement(std::size_t rows) {
  std::string names, marks;
  for (const AuditColumn& column : audit_columns) {
    names.append(names.empty() ? "(" : ", ").append(column.name);
    marks += marks.empty() ? "(?" : ",?";
  }
  std::string sql = "INSERT INTO sluice_state_audit " + names + ") VALUES ";
  while (rows-- > 0) sql.append(marks).append(rows > 0 ? ")," : ")");
  return sql;
}

void append_values(Values& values, const Entry& entry) {
  for (const AuditColumn& column : audit_columns) values.push_back(column.value_of(entry));
}

/// False if the row is gone. Its id may then be another's.
bool complete_row(Queries& queries, const Entry& entry) {
  return queries.change(
             "UPDATE sluice_state_audit SET outcome = ?, error = ?, duration_us = ?, row_count = ? "
             "WHERE id = ? AND time_us = ?",
             {entry.outcome, entry.error, entry.duration.count(), entry.rows, *entry.row_id, entry.time}) > 0;
}

std::int64_t remove_oldest(Queries& queries, std::int64_t count, Moment before) {
  return static_cast<std::int64_t>(
      queries.change("DELETE FROM sluice_state_audit WHERE id IN "
                     "(SELECT id FROM sluice_state_audit WHERE time_us < ? ORDER BY time_us LIMIT ?)",
                     {before, count}));
}

}  // namespace

void store_entries(Queries& queries, const Engine& engine, std::span<const Entry> entries,
                   const Courtesy& courtesy) {
  std::vector<const Entry*> fresh;
  for (const Entry& entry : entries) {
    if (!entry.row_id || !complete_row(queries, entry)) fresh.push_back(&entry);
  }
  Values values;
  std::string sql;
  for (std::size_t done = 0; done < fresh.size(); values.clear()) {
    const std::size_t rows = std::min(engine.rows_per_insert, fresh.size() - done);
    if (sql.empty() || rows < engine.rows_per_insert) sql = insert_statement(rows);
    for (std::size_t i = 0; i < rows; ++i) append_values(values, *fresh[done++]);
    queries.change(sql, values);
    courtesy.give_way();
  }
}

std::int64_t store_write(Queries& queries, const Entry& entry) {
  Values values;
  append_values(values, entry);
  const std::int64_t id = number_in(queries.text(insert_statement(1) + " RETURNING id", values));
  if (entry.sql.size() > most_sql_bytes) {
    std::string start = entry.sql;
    make_storable(start, most_sql_bytes);
    queries.change("UPDATE sluice_state_audit SET whole_sql = sql, sql = ? WHERE id = ?", {start, id});
  }
  return id;
}

bool prune(Queries& queries, const Engine& engine, const config::AuditSettings& settings) {
  const Moment time = now(), oldest = time - settings.max_age;
  queries.change("DELETE FROM sluice_state_values WHERE expires_us < ?", {time});
  queries.change("DELETE FROM sluice_state_approvals WHERE expires_us < ?", {oldest});
  if (remove_oldest(queries, most_pruned_at_once, oldest) == most_pruned_at_once) return true;

  const auto most = static_cast<std::int64_t>(std::min<std::size_t>(settings.max_size, INT64_MAX));
  if (number_in(queries.text(engine.audit_size, {most})) <= most) return false;
  // Entries differ in size, so a few go and the rest are measured again.
  const std::int64_t span = number_in(queries.text(
      "SELECT (SELECT max(id) FROM sluice_state_audit) - (SELECT min(id) FROM sluice_state_audit)"));
  return remove_oldest(queries, std::min(span / 16 + 1, most_pruned_at_once), Moment::max()) > 0;
}

}  // namespace sluice::state
