#include "writes/rollback.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "access/names.hpp"
#include "access/tables.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "sql/binding.hpp"
#include "sql/lexer.hpp"
#include "sql/literals.hpp"
#include "writes/rollback_backups.hpp"
#include "writes/rollback_steps.hpp"
#include "writes/wording.hpp"

namespace sluice::writes {

struct RollbackScript {
  sql::Syntax syntax;
  std::size_t most_rows = 0, most_bytes = 0;

  std::string header, verb, table;
  std::vector<std::string> assumptions;
  Steps steps;
  std::optional<std::string> gap;
  std::optional<Error> refusal;
  std::vector<Backup> backups;

  std::vector<catalog::Column> awaited_columns;
  std::vector<Literals> returned;
};

namespace {

using Shapes = std::vector<std::optional<access::VisibleShape>>;
using sql::Index;
using sql::no_index;
using sql::NodeKind;

std::string comment_line(std::string_view text) {
  return "-- " + sql::comment_text(text) + '\n';
}

/// A `-- Name:` comment that leads the statement.
std::string header_of(const sql::Statement& write) {
  constexpr std::size_t longest = 500;
  std::string_view lead = write.source.substr(0, write.tokens.front().span.begin);
  if (lead.starts_with(sql::byte_order_mark)) lead.remove_prefix(sql::byte_order_mark.size());
  for (lead = trim(lead); lead.starts_with("--");) {
    const std::size_t end = std::min(lead.find_first_of("\r\n"), lead.size());
    const std::string_view comment = trim(lead.substr(2, end - 2));
    if (to_lower(comment).starts_with("name:"))
      return comment_line(std::string(utf8::prefix(comment, longest)) +
                          (comment.size() > longest ? "..." : ""));
    lead = trim(lead.substr(end));
  }
  return {};
}

bool changes_rows(const sql::Node& node) {
  return node.kind == NodeKind::insert || node.kind == NodeKind::update || node.kind == NodeKind::delete_ ||
         node.kind == NodeKind::merge;
}

/// The FROM items whose rows the statement changes.
std::vector<Index> written_items(const Clauses& clauses, const Shapes& shapes) {
  const sql::Statement& write = clauses.statement();
  std::vector<Index> items = clauses.items();
  std::erase_if(items, [&](Index item) {
    return write.items[item].kind != sql::FromItem::Kind::table ||
           !write.tables[write.items[item].target].written;
  });
  if (items.size() < 2) return items;

  std::vector<Assignment> assignments;
  std::vector<Index> names;
  if (write.kind == sql::StatementKind::update)
    assignments = clauses.assignments(clauses.clause(NodeKind::set));
  if (clauses.clause(NodeKind::names) != no_index) names = clauses.children(clauses.clause(NodeKind::names));
  std::erase_if(items, [&](Index item) {
    const auto& shape = shapes[write.items[item].target];
    const auto sets_it = [&](const Assignment& assignment) {
      if (assignment.item != no_index || !shape) return assignment.item == item;
      return shape->lacks_columns || std::ranges::any_of(shape->columns, [&](const catalog::Column& column) {
               return sql::names_column(write.syntax, assignment.column, column.name);
             });
    };
    return std::ranges::none_of(assignments, sets_it) && std::ranges::none_of(names, [&](Index name) {
             return equal_ignoring_case(write.tokens[write.tree[name].token].value, write.items[item].name);
           });
  });
  return items;
}

void plan(RollbackScript& script, const access::View& view, const Clauses& clauses,
          std::span<const std::string> key_columns) {
  const sql::Statement& write = clauses.statement();
  // Only a subquery's ORDER BY is judged by the keys of these.
  const Shapes shapes = access::visible_shapes(
      view, write, write.scopes.size() > 1 ? catalog::Detail::structure : catalog::Detail::columns);
  const std::vector<Index> items = written_items(clauses, shapes);
  for (const Index item : items) {
    const Index target = write.items[item].target;
    if (!shapes[target]) {
      const sql::TableRef& missing = write.tables[target];
      throw Error(
          ErrorCode::schema_not_available,
          fmt::format("Source '{}' has no table {}. {}", view.settings.name,
                      access::dotted(missing.schema, missing.name),
                      access::close_tables(view.session(), missing.name, access::exposed_names(view))));
    }
    if (auto query = backup_query(view, clauses, item, *shapes[target]))
      script.backups.push_back({shapes[target]->table, std::move(*query)});
  }
  if (write.kind == sql::StatementKind::merge)
    throw Gap{"It is a MERGE. Plans are made for INSERT, UPDATE and DELETE."};
  if (items.size() != 1 || std::ranges::count_if(write.tree.nodes, changes_rows) > 1)
    throw Gap{"It does not write to exactly one table."};
  const access::VisibleShape& shape = *shapes[write.items[items[0]].target];
  if (is_hidden_by_cte(write, shape)) throw Gap{"A CTE has the name of the table. Give it another."};
  if (has_unsafe_name(shape))
    throw Gap{"A name in the table has a backslash or a line break, which clients misread."};

  const WrittenTable table(view, write.syntax, shape, key_columns);
  const Chance chance(view, clauses, shapes);
  const Subject subject{clauses, chance, table, shapes, clauses.qualifier(view.session(), items[0])};
  script.table = table.text().name;
  script.assumptions = table.assumptions();
  script.steps = write.kind == sql::StatementKind::insert   ? undo_insert(subject)
                 : write.kind == sql::StatementKind::update ? undo_update(subject)
                                                            : undo_delete(subject);
  if (script.steps.statements.size() > script.most_bytes) throw too_many_bytes(script.most_bytes);
  if (!script.steps.awaited) return;
  for (const std::size_t place : script.steps.awaited->key)
    script.awaited_columns.push_back(table.column(place));
}

std::string incomplete_text(const RollbackScript& script) {
  const std::optional<Removal>& awaited = script.steps.awaited;
  const std::string reason = script.gap ? *script.gap : unknown_keys(awaited->table, awaited->key).reason;
  std::string text =
      script.header + comment_line("INCOMPLETE: this write cannot be undone exactly. " + reason);
  if (!script.backups.empty())
    text += comment_line(fmt::format("Back up instead: save what {} before the write runs.",
                                     script.backups.size() == 1 ? "this gives" : "each of these gives"));
  for (const Backup& backup : script.backups) text += backup.query + ";\n";
  return text;
}

}  // namespace

Rollback::Rollback(const access::View& view, const sql::Statement& write,
                   std::span<const access::Parameter> parameters, std::span<const std::string> key_columns)
    : script_(std::make_unique<RollbackScript>()) {
  script_->syntax = write.syntax;
  script_->most_rows = view.settings.max_rows;
  script_->most_bytes = view.settings.max_bytes;
  script_->header = header_of(write);
  try {
    if (!write.analysed || !changes_rows(write.tree[write.root]))
      throw Gap{"It is not one INSERT, UPDATE or DELETE."};
    for (const char letter : write.tokens[write.tree[write.root].token].value)
      script_->verb += to_upper(letter);
    plan(*script_, view, Clauses(write, parameters), key_columns);
  } catch (const Gap& gap) {
    script_->gap = gap.reason;
    if (!script_->backups.empty()) add_cascades(view, Clauses(write, parameters), script_->backups);
  } catch (const source::DatabaseError&) {
    throw;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::access_denied && error.code() != ErrorCode::sql_blocked &&
        error.code() != ErrorCode::read_only)
      throw;
    script_->gap = fmt::format("Its rows cannot be read beforehand: {}", error.what());
    script_->refusal = error;
  }
  if (script_->gap) script_->steps = {};
}

Rollback::Rollback(Rollback&&) noexcept = default;
Rollback& Rollback::operator=(Rollback&&) noexcept = default;
Rollback::~Rollback() = default;

const std::vector<std::string>& Rollback::returning() const {
  return script_->steps.returning;
}

void Rollback::add_returned(std::span<const source::Cell> key) {
  RollbackScript& script = *script_;
  if (script.gap || !script.steps.awaited) return;
  if (script.returned.size() == script.most_rows) {
    script.gap = too_many_rows(script.most_rows).reason;
    return;
  }
  Literals& row = script.returned.emplace_back(script.steps.awaited->table.columns.size());
  for (std::size_t i = 0; i < script.awaited_columns.size(); ++i) {
    if (key[i].kind == SLUICE_NULL) {
      script.gap = "A new row's key is NULL.";
      return;
    }
    row[script.steps.awaited->key[i]] =
        rollback_engine(*script.syntax.dialect)->literal(script.syntax, script.awaited_columns[i], key[i]);
  }
}

void Rollback::confirm(std::optional<std::uint64_t> rows_changed) {
  RollbackScript& script = *script_;
  Steps& steps = script.steps;
  if (script.gap) return;
  if (steps.awaited) {
    if (script.returned.empty() && rows_changed != 0) return;
    steps.statements = steps.awaited->statements(script.returned);
    steps.rows = script.returned.size();
    steps.awaited.reset();
    if (steps.statements.size() > script.most_bytes) script.gap = too_many_bytes(script.most_bytes).reason;
  }
  if (rows_changed &&
      (steps.most_reported ? *rows_changed > *steps.most_reported : *rows_changed != steps.rows)) {
    script.gap = fmt::format("It changed {}, where {} had been foreseen.", counted(*rows_changed, "row"),
                             counted(steps.rows, "row"));
  }
}

bool Rollback::complete() const {
  return !script_->gap && !script_->steps.awaited;
}

const std::optional<Error>& Rollback::refusal() const {
  return script_->refusal;
}

std::string Rollback::text() const {
  const RollbackScript& script = *script_;
  if (!complete()) return incomplete_text(script);

  std::string text = script.header;
  if (!script.assumptions.empty()) {
    text += comment_line(fmt::format("CAUTION: this is exact only if {}, which the login cannot see.",
                                     join(script.assumptions, " and ")));
  }
  const std::string& statements = script.steps.statements;
  if (statements.empty())
    return text + comment_line(fmt::format("Nothing to undo: the {} changes no row of {}.", script.verb,
                                           script.table));

  const RollbackEngine& engine = *rollback_engine(*script.syntax.dialect);
  text += comment_line(
      fmt::format("Undoes the {} of {} in {}, provided that nothing else writes there meanwhile.",
                  script.verb, counted(script.steps.rows, "row"), script.table));
  if (std::ranges::any_of(statements, [](char byte) { return (byte & 0x80) != 0; })) text += engine.utf8;
  return text.append(engine.opening(script.syntax)).append(statements).append(engine.closing);
}

}  // namespace sluice::writes
