#include "advice/checks.hpp"

#include <algorithm>
#include <array>

#include "advice/mistakes.hpp"
#include "advice/risks.hpp"

namespace sluice::advice {
namespace {

constexpr auto risk_checks = std::to_array<Rule<Analysis>>({
    {"no-where", Severity::high, no_where},
    {"always-true-where", Severity::high, always_true_where},
    {"outer-column", Severity::high, outer_column},
    {"drop", Severity::high, drop},
    {"truncate", Severity::high, truncate},
    {"unreadable", Severity::high, unreadable_write},
    {"insert-without-columns", Severity::low, insert_without_columns},
});

constexpr auto mistake_checks = std::to_array<Rule<Analysis>>({
    {"unknown-table", Severity::high, unknown_qualifier},
    {"unknown-column", Severity::high, unknown_column},
    {"ambiguous-column", Severity::high, ambiguous_column},
    {"type-mismatch", Severity::high, type_mismatch},
    {"value-too-long", Severity::high, value_too_long},
    {"not-null", Severity::high, not_null},
    {"generated-column", Severity::high, generated_column},
    {"count-mismatch", Severity::high, count_mismatch},
    {"and-in-set", Severity::high, and_in_set},
    {"equals-null", Severity::high, equals_null},
    {"unchecked", Severity::low, unresolved},
});

bool only_reads(const Analysis& analysis) {
  const auto writes = [](const Block& block) { return block.role == Role::write; };
  return analysis.statement.analysed && std::ranges::none_of(analysis.blocks(), writes);
}

}  // namespace

Findings write_risks(const sql::Statement& statement, const Shapes& shapes) {
  Findings findings;
  const Analysis analysis(statement, shapes);
  if (!only_reads(analysis)) apply_rules(risk_checks, analysis, findings);
  return findings;
}

Findings check(const sql::Statement& statement, const Shapes& shapes) {
  Findings findings;
  const Analysis analysis(statement, shapes);
  apply_rules(risk_checks, analysis, findings);
  apply_rules(mistake_checks, analysis, findings);
  return findings;
}

}  // namespace sluice::advice
