#include "base/text.hpp"
#include "mybatis/logs.hpp"
#include "tools/mapper_tools.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

std::string restored_sql(Call& call, mybatis::Project& project) {
  const std::string sql_prefix = call.arguments.text("sqlPrefix"),
                    values_prefix = call.arguments.text("paramPrefix");
  const std::vector<mybatis::Produced> statements =
      mybatis::restore_statements(call.arguments.text("logText"), {trim(sql_prefix), trim(values_prefix)},
                                  project.syntax(), project.notes);
  if (statements.empty()) {
    throw Error(ErrorCode::source_not_found,
                "The log shows no SQL. Give the lines with MyBatis's `Preparing:` and `Parameters:`, "
                "Hibernate's SQL and "
                "`binding parameter`, or JdbcTemplate's `Executing prepared SQL statement`; or set sqlPrefix "
                "and paramPrefix.");
  }
  record_produced(call, statements, project.notes);
  return mybatis::script_of(statements);
}

}  // namespace

Tool render_logs(const Databases& /*databases*/) {
  return {
      .name = "render_logs",
      .title = "Restore SQL from logs",
      .description = "Restores SQL that runs from MyBatis, Hibernate or JdbcTemplate logs.",
      .fields = {{"dataSource", Field::Type::string, "For its dialect."},
                 {"logText", Field::Type::string, "", true},
                 {"sqlPrefix", Field::Type::string, "In place of Preparing:"},
                 {"paramPrefix", Field::Type::string, "In place of Parameters:"},
                 {"dialect", Field::Type::string, "postgres, mysql, mariadb, sqlite or standard."}},
      .start = in_project(restored_sql),
      .needs = Tool::Needs::workspace,
  };
}

}  // namespace sluice::tools
