#pragma once

#include <string>
#include <unordered_set>
#include <utility>

#include "advice/finding.hpp"
#include "advice/nodes.hpp"

namespace sluice::advice {

/// Takes one rule's findings. What is said again in the same words is said only where it first comes.
class Report {
 public:
  Report(Findings& findings, std::string_view rule, Severity usual)
      : findings_(findings), rule_(rule), usual_(usual) {}

  void add(Severity severity, sql::Span span, std::string reason, std::string fix) {
    if (said_.insert(reason + fix).second)
      findings_.push_back({severity, rule_, span, std::move(reason), std::move(fix)});
  }
  void add(Severity severity, Node node, std::string reason, std::string fix) {
    add(severity, node->span, std::move(reason), std::move(fix));
  }
  void add(Node node, std::string reason, std::string fix) {
    add(usual_, node->span, std::move(reason), std::move(fix));
  }

  /// More would not be shown, so a fix that is costly to work out can be brief.
  bool is_full() const { return said_.size() >= most_findings; }

 private:
  Findings& findings_;
  std::string_view rule_;
  Severity usual_;
  std::unordered_set<std::string> said_;
};

/// A check or a piece of advice about a `Subject`.
template <typename Subject>
struct Rule {
  std::string_view id;
  Severity severity;  ///< Unless the finding has its own, as by the size of a table.
  void (*apply)(const Subject&, Report&);
};

template <typename Rules, typename Subject>
void apply_rules(const Rules& rules, const Subject& subject, Findings& findings) {
  for (const auto& rule : rules) {
    Report report(findings, rule.id, rule.severity);
    rule.apply(subject, report);
  }
}

}  // namespace sluice::advice
