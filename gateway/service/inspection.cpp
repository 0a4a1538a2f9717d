#include "service/inspection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "access/names.hpp"
#include "access/shapes.hpp"
#include "access/tables.hpp"
#include "tools/declared.hpp"

namespace sluice::service {
namespace {

constexpr source::Duration pause_between_inspections = std::chrono::seconds(10);

Warnings inspect_grant(const access::View& view) {
  const config::Grant& grant = view.policy.grants().front();
  const std::vector<catalog::Table> tables = access::exposed_names(view);
  Warnings warnings = access::unmatched_rules(view);
  for (const auto* patterns : {&grant.tables, &grant.write_tables})
    std::ranges::move(unmatched_patterns(view.session(), *patterns, tables), std::back_inserter(warnings));
  return warnings;
}

}  // namespace

Warnings unmatched_patterns(const source::Session& session, std::span<const config::TablePattern> patterns,
                            std::span<const catalog::Table> tables) {
  Warnings warnings;
  for (const config::TablePattern& pattern : patterns) {
    const auto fits = [&](const catalog::Table& table) { return access::fits(session, pattern, table); };
    if ((pattern.table != "*" || pattern.schema != "*") && std::ranges::none_of(tables, fits))
      warnings.push_back(
          fmt::format("no table matches '{}'.", access::dotted(pattern.schema, pattern.table)));
  }
  return warnings;
}

Inspection::Inspection(tools::Database database, std::string subject, Inspect inspect)
    : database_(std::move(database)), subject_(std::move(subject)), inspect_(std::move(inspect)) {
  start();
}

void Inspection::start() {
  next_try_ = source::Clock::now() + pause_between_inspections;
  outcome_ = database_.start({}, [subject = subject_, inspect = inspect_](access::View view) {
    view.age = catalog::recent;
    Warnings warnings = inspect(view);
    for (std::string& warning : warnings) warning.insert(0, subject + ": ");
    return warnings;
  });
}

std::optional<Warnings> Inspection::poll() {
  if (!outcome_.valid() && source::Clock::now() >= next_try_) start();
  if (!outcome_.valid() || outcome_.wait_for(source::Duration{}) != std::future_status::ready)
    return std::nullopt;
  auto outcome = outcome_.get();
  return outcome.index() == 0 ? std::optional(std::get<0>(std::move(outcome))) : std::nullopt;
}

Warnings Inspection::wait() {
  for (;; start()) {
    auto outcome = outcome_.get();
    // There may be more inspections than a queue holds. Those that came first have ended by now.
    const auto* error = std::get_if<Error>(&outcome);
    if (!error || error->code() != ErrorCode::busy) return source::value_of(std::move(outcome));
  }
}

std::vector<Inspection> inspect_settings(const Snapshot& snapshot) {
  std::vector<Inspection> inspections;
  for (const config::Role& role : snapshot.settings.roles) {
    const tools::Databases& databases = snapshot.rights_of(std::vector{role.name}).databases;
    for (const config::Grant& grant : role.grants) {
      inspections.emplace_back(*find(databases, grant.source),
                               fmt::format("roles.{}.sources.{}", role.name, grant.source), inspect_grant);
    }
  }
  for (const config::DeclaredTool& tool : snapshot.settings.tools) {
    inspections.emplace_back(*find(snapshot.everything().databases, tool.source), "tools." + tool.name,
                             [tool](const access::View& view) { return tools::mistakes_in(tool, view); });
  }
  return inspections;
}

}  // namespace sluice::service
