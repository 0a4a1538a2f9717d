#include "advice/rules.hpp"
#include "tools/review.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

constexpr Review review_of_speed{.judge = advice::advise, .all_clear = "No performance problems found."};

}  // namespace

Tool perf_advice(const Databases& /*databases*/) {
  return {
      .name = "perf_advice",
      .title = "Advise on speed",
      .description = "Finds what makes a statement slow, each with a fix. Runs nothing.",
      .fields = {{"dataSource", Field::Type::string, "To use its indexes and sizes."},
                 {"sql", Field::Type::string, "", true},
                 {"dialect", Field::Type::string, "postgres, mysql, mariadb, sqlite or standard."}},
      .start = [](Call& call) { start_review(call, review_of_speed); },
      .needs = Tool::Needs::nothing,
  };
}

}  // namespace sluice::tools
