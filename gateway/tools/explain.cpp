#include "tools/tool.hpp"

namespace sluice::tools {

Tool explain(const Databases& databases) {
  return {
      .name = "explain",
      .title = "Explain a query",
      .description = "Shows the plan of one SELECT, with indexes that may help.",
      .fields = {source_field(databases),
                 {.name = "sql",
                  .type = Field::Type::string,
                  .description = "",
                  .required = true,
                  .alias = "selectSql"},
                 params_field,
                 {"analyze", Field::Type::boolean, "Run it, for real rows and times."},
                 {"dialect", Field::Type::string, "Detected by default."}},
      .start = [](Call&) { throw Error(ErrorCode::tool_disabled, "This build lacks the tool."); },
  };
}

}  // namespace sluice::tools
