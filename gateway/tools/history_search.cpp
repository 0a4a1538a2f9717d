#include "tools/tool.hpp"

namespace sluice::tools {

Tool history_search(const Databases& /*databases*/) {
  return {
      .name = "history_search",
      .title = "Search history",
      .description = "Finds earlier statements, newest first, as CSV. Only today's by default.",
      .fields = {{"dataSource", Field::Type::string, "Only this one."},
                 {"keyword", Field::Type::string, ""},
                 {"regex", Field::Type::string, "RE2."},
                 {"from", Field::Type::string, "ISO date or time."},
                 {"to", Field::Type::string, ""},
                 {"sourceFile", Field::Type::string, "Part of a mapper path."},
                 {"allDates", Field::Type::boolean, ""},
                 {.name = "limit", .type = Field::Type::integer, .description = "", .minimum = 1}},
      .start = [](Call&) { throw Error(ErrorCode::tool_disabled, "This build lacks the tool."); },
      .needs = Tool::Needs::nothing,
  };
}

}  // namespace sluice::tools
