#include "tools/tool.hpp"

namespace sluice::tools {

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
      .start = [](Call&) { throw Error(ErrorCode::tool_disabled, "This build lacks the tool."); },
      .needs = Tool::Needs::workspace,
  };
}

}  // namespace sluice::tools
