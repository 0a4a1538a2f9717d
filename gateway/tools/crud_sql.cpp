#include "tools/tool.hpp"

namespace sluice::tools {

Tool crud_sql(const Databases& /*databases*/) {
  return {
      .name = "crud_sql",
      .title = "Write CRUD SQL",
      .description = "Writes INSERT, UPDATE, SELECT and DELETE for a MyBatis-Plus entity.",
      .fields = {{"dataSource", Field::Type::string, "For its dialect."},
                 {"filePath", Field::Type::string, "From the workspace root."},
                 {"className", Field::Type::string, "Instead of a file."},
                 {"dialect", Field::Type::string, "postgres, mysql, mariadb, sqlite or standard."}},
      .start = [](Call&) { throw Error(ErrorCode::tool_disabled, "This build lacks the tool."); },
      .needs = Tool::Needs::workspace,
  };
}

}  // namespace sluice::tools
