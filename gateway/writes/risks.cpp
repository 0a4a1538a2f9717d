#include "writes/risks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "access/shapes.hpp"
#include "advice/checks.hpp"
#include "writes/matching.hpp"
#include "writes/wording.hpp"

namespace sluice::writes {

std::vector<std::string> reasons_to_hold(const access::View& view, const std::vector<Change>& changes) {
  if (view.settings.confirm == config::Confirm::never) return {};
  std::vector<std::string> reasons;
  const auto add = [&](std::string reason) {
    if (reason.ends_with('.')) reason.pop_back();
    if (reason.starts_with("The ")) reason[0] = 't';
    if (std::ranges::count(reasons, reason) == 0) reasons.push_back(std::move(reason));
  };
  if (view.settings.confirm == config::Confirm::always) add("every write to this source needs it");

  bool schema_changes = false;
  for (const Change& change : changes) {
    if (change.alters_schema()) add(truncates(change) ? "it empties a table" : "it changes the schema");
    schema_changes |= change.alters_schema();
    // Only a subquery can mistake the target's column for its own.
    const bool needs_shapes =
        !schema_changes && change.statement.scopes.size() > 1 && change.statement.items.size() > 1;
    const auto shapes = needs_shapes
                            ? access::visible_shapes(view, change.statement, catalog::Detail::columns)
                            : std::vector<std::optional<access::VisibleShape>>();
    if (truncates(change)) continue;
    for (const advice::Finding& finding : advice::write_risks(change.statement, shapes)) {
      if (finding.severity == advice::Severity::high) add(finding.reason);
    }
  }
  return reasons;
}

std::string reason_to_hold(const config::SourceSettings& settings, const Report& report) {
  if (settings.confirm == config::Confirm::never) return {};
  if (report.uncounted) return "the rows that it touches cannot be counted";
  if (report.rows.value_or(0) <= settings.confirm_rows) return {};
  return fmt::format("it touches {}, more than {}", rows_in_words(*report.rows), settings.confirm_rows);
}

}  // namespace sluice::writes
