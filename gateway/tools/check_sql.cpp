#include "advice/checks.hpp"
#include "tools/review.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

constexpr Review review_of_mistakes{
    .judge = advice::check, .all_clear = "No problems found.", .reports_unknown_tables = true};

}  // namespace

Tool check_sql(const Databases& /*databases*/) {
  return {
      .name = "check_sql",
      .title = "Check SQL",
      .description = "Finds risky writes, unknown names and values that do not fit. Runs nothing.",
      .fields = {{"dataSource", Field::Type::string, "To use its schema."},
                 {"sql", Field::Type::string, "", true},
                 {"dialect", Field::Type::string, "postgres, mysql, mariadb, sqlite or standard."}},
      .start = [](Call& call) { start_review(call, review_of_mistakes); },
      .needs = Tool::Needs::nothing,
  };
}

}  // namespace sluice::tools
