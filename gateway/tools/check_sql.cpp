#include "tools/tool.hpp"

namespace sluice::tools {

Tool check_sql(const Databases& /*databases*/) {
  return {
      .name = "check_sql",
      .title = "Check SQL",
      .description = "Finds risky writes, unknown names and values that do not fit. Runs nothing.",
      .fields = {{"dataSource", Field::Type::string, "To use its schema."},
                 {"sql", Field::Type::string, "", true},
                 {"dialect", Field::Type::string, "postgres, mysql, mariadb, sqlite or standard."}},
      .start = [](Call&) { throw Error(ErrorCode::tool_disabled, "This build lacks the tool."); },
      .needs = Tool::Needs::nothing,
  };
}

}  // namespace sluice::tools
