#include "advice/rules.hpp"

#include <fmt/core.h>

#include <array>

#include "advice/slowness.hpp"

namespace sluice::advice {
namespace {

constexpr auto advice_rules = std::to_array<Rule<Paths>>({
    {"select-star", Severity::low, select_star},
    {"unbounded-read", Severity::low, unbounded_read},
    {"leading-wildcard", Severity::medium, leading_wildcard},
    {"function-on-column", Severity::medium, function_on_column},
    {"implicit-conversion", Severity::medium, implicit_conversion},
    {"or-across-columns", Severity::medium, or_across_columns},
    {"not-in-subquery", Severity::medium, not_in_subquery},
    {"only-negative-filters", Severity::low, only_negative_filters},
    {"deep-offset", Severity::medium, deep_offset},
    {"limit-without-order", Severity::low, limit_without_order},
    {"random-order", Severity::medium, random_order},
    {"cartesian-join", Severity::high, cartesian_join},
    {"too-many-joins", Severity::low, too_many_joins},
    {"correlated-subquery", Severity::medium, correlated_subquery},
    {"huge-in-list", Severity::low, huge_in_list},
    {"union-without-all", Severity::low, union_without_all},
    {"having-without-aggregate", Severity::low, having_without_aggregate},
    {"needless-distinct", Severity::low, needless_distinct},
    {"count-as-exists", Severity::medium, count_as_exists},
    {"no-index", Severity::medium, missing_index},
    {"index-first-column", Severity::medium, index_first_column},
});

}  // namespace

Severity weight_of(const Analysis& analysis, Index item) {
  constexpr std::uint64_t many_rows = 10'000, very_many_rows = 100'000;
  const catalog::Shape* shape = analysis.shape(item);
  if (!shape || !shape->rows) return Severity::medium;
  return *shape->rows < many_rows        ? Severity::low
         : *shape->rows < very_many_rows ? Severity::medium
                                         : Severity::high;
}

std::string sized_name(const Analysis& analysis, Index item) {
  const catalog::Shape* shape = analysis.shape(item);
  return analysis.name_of(item) + (shape && shape->rows ? fmt::format(" (about {} rows)", *shape->rows) : "");
}

Findings advise(const sql::Statement& statement, const Shapes& shapes) {
  Findings findings;
  const Analysis analysis(statement, shapes);
  apply_rules(advice_rules, Paths(analysis), findings);
  return findings;
}

}  // namespace sluice::advice
