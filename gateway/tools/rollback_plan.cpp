#include "access/tables.hpp"
#include "sql/script.hpp"
#include "sql/write_guard.hpp"
#include "tools/table_names.hpp"
#include "tools/tool.hpp"
#include "writes/rollback.hpp"

namespace sluice::tools {
namespace {

/// The plan itself goes by what the catalog says now, and not by its memory of missing tables.
void require_written_table(access::View view, const sql::Statement& write) {
  view.age = catalog::recent;
  for (const sql::TableRef& table : write.tables) {
    if (!table.written || !view.catalog.find(view.lease, table.name, view.age).empty()) continue;
    access::check_tables(view, write);
    throw no_such_table(view, {{}, std::string(table.schema), std::string(table.name)});
  }
}

Answer plan_rollback(const access::View& view, const Arguments& arguments) {
  const std::string text = arguments.text("sql");
  const std::vector<access::Parameter> parameters = arguments.values("params");
  const sql::Syntax syntax = access::syntax_of(view.session());
  using enum sql::StatementKind;
  if (const sql::StatementKind kind = sql::parse(text, syntax, !parameters.empty()).kind;
      kind != insert && kind != update && kind != delete_ && kind != merge) {
    throw Error(ErrorCode::invalid_argument,
                "Input validation error: Field 'sql': expected one INSERT, UPDATE or DELETE");
  }
  if (sql::split_script(text, syntax).size() > 1)
    throw Error(ErrorCode::sql_blocked,
                "A plan undoes one statement. Send each in a call of its own, just before it runs.");
  const sql::Statement write = sql::parse_write(text, syntax, !parameters.empty());
  require_written_table(view, write);
  const writes::Rollback plan(view, write, parameters, arguments.strings("primaryKeyColumns"));
  if (plan.refusal() && plan.refusal()->code() == ErrorCode::access_denied) throw Error(*plan.refusal());
  return {JsonText::of(plan.text())};
}

void start_rollback_plan(Call& call) {
  call.answer_from(call.database(), [arguments = call.arguments](const access::View& view) {
    return plan_rollback(view, arguments);
  });
}

}  // namespace

Tool rollback_plan(const Databases& databases) {
  return {
      .name = "rollback_plan",
      .title = "Plan a rollback",
      .description =
          "Writes the SQL that would undo an INSERT, UPDATE or DELETE, from the current rows. Changes "
          "nothing.",
      .fields = {source_field(databases),
                 {"sql", Field::Type::string, "", true},
                 params_field,
                 {"primaryKeyColumns", Field::Type::names, "If the table has no key."}},
      .start = start_rollback_plan,
  };
}

}  // namespace sluice::tools
