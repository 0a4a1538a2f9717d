#include "tools/tool.hpp"

namespace sluice::tools {

Tool add_record(const Databases& databases) {
  return {
      .name = "add_record",
      .title = "Add a record",
      .description = "Inserts one row, and returns it as stored.",
      .fields = {source_field(databases),
                 {"table", Field::Type::string, "", true},
                 {"values", Field::Type::object, "By column name.", true},
                 approval_field},
      .start = [](Call&) { throw Error(ErrorCode::tool_disabled, "This build lacks the tool."); },
      .needs = Tool::Needs::writable_source,
      .annotations = only_adds,
  };
}

}  // namespace sluice::tools
