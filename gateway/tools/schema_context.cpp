#include "tools/tool.hpp"

namespace sluice::tools {

Tool schema_context(const Databases& /*databases*/) {
  return {
      .name = "schema_context",
      .title = "Describe tables",
      .description =
          "Columns, keys, indexes and join paths of tables, in compact text. Read it before writing SQL.",
      .fields = {{"dataSource", Field::Type::string, "If left out, all are searched."},
                 {"tables", Field::Type::names, "Table names."},
                 {"search", Field::Type::string, "Words to find tables by."},
                 {.name = "maxTables",
                  .type = Field::Type::integer,
                  .description = "8 by default, at most 20.",
                  .minimum = 1}},
      .start = [](Call&) { throw Error(ErrorCode::tool_disabled, "This build lacks the tool."); },
  };
}

}  // namespace sluice::tools
