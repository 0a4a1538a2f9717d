#include "tools/tool.hpp"

namespace sluice::tools {

Tool export_query(const Databases& databases) {
  return {
      .name = "export_query",
      .title = "Export a result",
      .description =
          "Exports the whole result of a SELECT that is too big to read. Returns a download URL or a file "
          "path.",
      .fields =
          {source_field(databases),
           {"sql", Field::Type::string, "", true},
           params_field,
           {.name = "format", .type = Field::Type::string, .description = "", .choices = {"csv", "jsonl"}}},
      .start = [](Call&) { throw Error(ErrorCode::tool_disabled, "This build lacks the tool."); },
  };
}

}  // namespace sluice::tools
