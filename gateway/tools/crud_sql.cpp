#include "mybatis/crud.hpp"
#include "tools/mapper_tools.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

std::string entity_sql(Call& call, mybatis::Project& project) {
  const std::vector<mybatis::Produced> statements =
      mybatis::crud_statements(project, call.arguments.text("filePath"), call.arguments.text("className"));
  record_produced(call, statements, project.notes);
  return mybatis::script_of(statements);
}

}  // namespace

Tool crud_sql(const Databases& /*databases*/) {
  return {
      .name = "crud_sql",
      .title = "Write CRUD SQL",
      .description = "Writes INSERT, UPDATE, SELECT and DELETE for a MyBatis-Plus entity.",
      .fields = {{"dataSource", Field::Type::string, "For its dialect."},
                 {"filePath", Field::Type::string, "From the workspace root."},
                 {"className", Field::Type::string, "Instead of a file."},
                 {"dialect", Field::Type::string, "postgres, mysql, mariadb, sqlite or standard."}},
      .start = in_project(entity_sql),
      .needs = Tool::Needs::workspace,
  };
}

}  // namespace sluice::tools
