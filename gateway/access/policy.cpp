#include "access/policy.hpp"

#include <algorithm>

#include "access/standing.hpp"

namespace sluice::access {
namespace {

config::Grant grant_of_everything() {
  config::Grant grant;
  grant.tables = grant.write_tables = {{"", "*", "*"}};
  return grant;
}

bool holds_nothing_back(const config::Grant& grant) {
  return covers_everything(grant.tables) && grant.deny_columns.empty() && grant.mask_columns.empty();
}

}  // namespace

Policy::Policy() : Policy({grant_of_everything()}) {}

Policy::Policy(std::vector<config::Grant> grants)
    : grants_(std::move(grants)),
      restricted_(std::ranges::none_of(grants_, holds_nothing_back)),
      standings_(std::make_shared<Standings>()) {
  for (const config::Grant& grant : grants_) {
    has_rules_ |= !grant.deny_columns.empty() || !grant.mask_columns.empty();
    writes_something_ |= !grant.tables.empty() && !grant.write_tables.empty();
    writes_everything_ |=
        !restricted_ && covers_everything(grant.tables) && covers_everything(grant.write_tables);
  }
}

bool covers_everything(std::span<const config::TablePattern> patterns) {
  return std::ranges::any_of(patterns, [](const config::TablePattern& pattern) {
    return (pattern.catalog.empty() || pattern.catalog == "*") && pattern.schema == "*" &&
           pattern.table == "*";
  });
}

}  // namespace sluice::access
