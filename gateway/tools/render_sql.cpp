#include "tools/tool.hpp"

namespace sluice::tools {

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
      .start = [](Call&) { throw Error(ErrorCode::tool_disabled, "This build lacks the tool."); },
      .needs = Tool::Needs::workspace,
  };
}

}  // namespace sluice::tools
