#include "tools/tool.hpp"

namespace sluice::tools {

Tool perf_advice(const Databases& /*databases*/) {
  return {
      .name = "perf_advice",
      .title = "Advise on speed",
      .description = "Finds what makes a statement slow, each with a fix. Runs nothing.",
      .fields = {{"dataSource", Field::Type::string, "To use its indexes and sizes."},
                 {"sql", Field::Type::string, "", true},
                 {"dialect", Field::Type::string, "postgres, mysql, mariadb, sqlite or standard."}},
      .start = [](Call&) { throw Error(ErrorCode::tool_disabled, "This build lacks the tool."); },
      .needs = Tool::Needs::nothing,
  };
}

}  // namespace sluice::tools
