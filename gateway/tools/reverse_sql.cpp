#include "tools/tool.hpp"

namespace sluice::tools {

Tool reverse_sql(const Databases& /*databases*/) {
  return {
      .name = "reverse_sql",
      .title = "Turn SQL into Java",
      .description = "Turns one statement into MyBatis-Plus Java.",
      .fields = {{"dataSource", Field::Type::string, "For its dialect."},
                 {"sql", Field::Type::string, "", true},
                 {"dialect", Field::Type::string, "postgres, mysql, mariadb, sqlite or standard."}},
      .start = [](Call&) { throw Error(ErrorCode::tool_disabled, "This build lacks the tool."); },
      .needs = Tool::Needs::workspace,
  };
}

}  // namespace sluice::tools
