#include "service/review.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "access/names.hpp"
#include "access/shapes.hpp"
#include "access/tables.hpp"

namespace sluice::service {
namespace {

constexpr source::Duration pause_between_reviews = std::chrono::seconds(10);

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

Review::Review(tools::Database database, const config::Grant& grant)
    : database_(std::move(database)), subject_(fmt::format("roles.{}.sources.{}", grant.role, grant.source)) {
  start();
}

void Review::start() {
  next_try_ = source::Clock::now() + pause_between_reviews;
  outcome_ = database_.start({}, [subject = subject_](access::View view) {
    view.age = catalog::recent;
    const config::Grant& grant = view.policy.grants().front();
    const std::vector<catalog::Table> tables = access::exposed_names(view);
    Warnings warnings = access::unmatched_rules(view);
    for (const auto* patterns : {&grant.tables, &grant.write_tables})
      std::ranges::move(unmatched_patterns(view.session(), *patterns, tables), std::back_inserter(warnings));
    for (std::string& warning : warnings) warning.insert(0, subject + ": ");
    return warnings;
  });
}

std::optional<Warnings> Review::poll() {
  if (!outcome_.valid() && source::Clock::now() >= next_try_) start();
  if (!outcome_.valid() || outcome_.wait_for(source::Duration{}) != std::future_status::ready)
    return std::nullopt;
  auto outcome = outcome_.get();
  return outcome.index() == 0 ? std::optional(std::get<0>(std::move(outcome))) : std::nullopt;
}

Warnings Review::wait() {
  return source::value_of(outcome_.get());
}

std::vector<Review> review_roles(const Snapshot& snapshot) {
  std::vector<Review> reviews;
  for (const config::Role& role : snapshot.settings.roles) {
    const tools::Databases& databases = snapshot.rights_of(std::vector{role.name}).databases;
    for (const config::Grant& grant : role.grants)
      reviews.emplace_back(*find(databases, grant.source), grant);
  }
  return reviews;
}

}  // namespace sluice::service
