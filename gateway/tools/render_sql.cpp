#include "mybatis/render_request.hpp"
#include "tools/mapper_tools.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

std::string rendered_sql(Call& call, mybatis::Project& project) {
  const Arguments& given = call.arguments;
  const mybatis::RenderRequest request{given.text("filePath"), given.integer("line"),
                                       given.text("xmlSnippet"), given.text("statementId"),
                                       given.text("paramsJson")};
  const mybatis::Produced statement = mybatis::render_request(project, request, call.request.stop_token());
  record_produced(call, {&statement, 1}, project.notes);
  return statement.sql;
}

}  // namespace

Tool render_sql(const Databases& /*databases*/) {
  return {
      .name = "render_sql",
      .title = "Render mapper SQL",
      .description = "Renders a MyBatis statement as SQL that runs.",
      .fields = {{"dataSource", Field::Type::string, "For its dialect."},
                 {"filePath", Field::Type::string, "From the workspace root."},
                 {.name = "line", .type = Field::Type::integer, .description = "", .minimum = 1},
                 {"xmlSnippet", Field::Type::string, "Instead of a file."},
                 {"statementId", Field::Type::string, ""},
                 {"paramsJson", Field::Type::json, "The parameters. Else samples are used."},
                 {"dialect", Field::Type::string, "postgres, mysql, mariadb, sqlite or standard."}},
      .start = in_project(rendered_sql),
      .needs = Tool::Needs::workspace,
  };
}

}  // namespace sluice::tools
