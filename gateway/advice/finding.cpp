#include "advice/finding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "advice/nodes.hpp"

namespace sluice::advice {

std::string line_of(const Finding& finding, std::string_view place) {
  constexpr std::array<std::string_view, 3> severities{"high", "medium", "low"};
  constexpr std::size_t longest_part = 400;
  return fmt::format("{} {} ({}): {} Fix: {}", severities.at(static_cast<std::size_t>(finding.severity)),
                     finding.rule, place, one_line(finding.reason, longest_part),
                     one_line(finding.fix, longest_part));
}

std::size_t keep_most_severe(Findings& findings) {
  std::ranges::stable_sort(findings, [](const Finding& a, const Finding& b) {
    return std::tie(a.severity, a.span.begin) < std::tie(b.severity, b.span.begin);
  });
  const std::size_t found = findings.size();
  findings.resize(std::min(found, most_findings));
  return found - findings.size();
}

std::string text_of(Findings findings, std::string_view sql) {
  const std::size_t left_out = keep_most_severe(findings);
  sql::Statement whole;
  whole.source = sql;
  std::string text;
  for (const Finding& finding : findings) text += line_of(finding, whole.position(finding.span)) + '\n';
  if (left_out > 0) text += fmt::format("{} more findings, none more severe, are left out.\n", left_out);
  return text;
}

}  // namespace sluice::advice
