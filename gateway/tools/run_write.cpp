#include "tools/tool.hpp"

namespace sluice::tools {

Tool run_write(const Databases& databases) {
  return {
      .name = "run_write",
      .title = "Run a write",
      .description =
          "Runs one statement that writes, or several as one transaction. A risky one waits for a person to "
          "approve it.",
      .fields = {source_field(databases),
                 {"sql", Field::Type::string, "One statement."},
                 {"statements", Field::Type::strings, "Instead of sql: all or nothing."},
                 params_field,
                 {"dryRun", Field::Type::boolean, "Report the effect, and roll back."},
                 approval_field},
      .start = [](Call&) { throw Error(ErrorCode::tool_disabled, "This build lacks the tool."); },
      .needs = Tool::Needs::writable_source,
      .annotations = may_destroy,
  };
}

}  // namespace sluice::tools
