#include "sql/write_guard.hpp"
#include "tools/tool.hpp"
#include "writes/rollback.hpp"

namespace sluice::tools {
namespace {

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
  const sql::Statement write = sql::parse_write(text, syntax, !parameters.empty());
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
