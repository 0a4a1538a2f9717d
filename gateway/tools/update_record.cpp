#include "tools/tool.hpp"

namespace sluice::tools {

Tool update_record(const Databases& databases) {
  return {
      .name = "update_record",
      .title = "Update a record",
      .description = "Changes some fields of one row, and returns it as stored.",
      .fields = {source_field(databases),
                 {"table", Field::Type::string, "", true},
                 {"key", Field::Type::object, "The key columns of the row, by name.", true},
                 {"values", Field::Type::object, "The fields to change.", true},
                 approval_field},
      .start = [](Call&) { throw Error(ErrorCode::tool_disabled, "This build lacks the tool."); },
      .needs = Tool::Needs::writable_source,
      .annotations = may_destroy,
  };
}

}  // namespace sluice::tools
