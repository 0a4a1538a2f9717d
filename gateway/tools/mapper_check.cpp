#include "tools/tool.hpp"

namespace sluice::tools {

Tool mapper_check(const Databases& /*databases*/) {
  return {
      .name = "mapper_check",
      .title = "Check a mapper",
      .description = "Checks a MyBatis mapper against its Java interface and the schema.",
      .fields = {{"dataSource", Field::Type::string, "To use its schema."},
                 {"filePath", Field::Type::string, "From the workspace root."},
                 {"xmlSnippet", Field::Type::string, "Instead of a file."},
                 {"simulate", Field::Type::boolean, "Also check the SQL of each branch."},
                 {"dialect", Field::Type::string, "postgres, mysql, mariadb, sqlite or standard."}},
      .start = [](Call&) { throw Error(ErrorCode::tool_disabled, "This build lacks the tool."); },
      .needs = Tool::Needs::workspace,
  };
}

}  // namespace sluice::tools
