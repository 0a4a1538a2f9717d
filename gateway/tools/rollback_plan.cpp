#include "tools/tool.hpp"

namespace sluice::tools {

Tool rollback_plan(const Databases& databases) {
  return {
      .name = "rollback_plan",
      .title = "Plan a rollback",
      .description =
          "Writes the SQL that would undo an INSERT, UPDATE or DELETE, from the current rows. Changes "
          "nothing.",
      .fields = {source_field(databases),
                 {"sql", Field::Type::string, "", true},
                 params_field,
                 {"primaryKeyColumns", Field::Type::names, "If the table has no key."}},
      .start = [](Call&) { throw Error(ErrorCode::tool_disabled, "This build lacks the tool."); },
  };
}

}  // namespace sluice::tools
