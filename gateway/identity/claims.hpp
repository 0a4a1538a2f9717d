#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "config/settings.hpp"
#include "identity/verdict.hpp"

namespace sluice::identity {

/// Since 1970. A token's times may have fractions, and be far beyond what a clock's own type holds.
using UnixTime = std::chrono::duration<double>;

/// What the settings ask of a signed token's claims, and who they make of it.
class ClaimRules {
 public:
  /// The settings must have [oauth].
  explicit ClaimRules(const config::Settings& settings);

  bool is_from_issuer(const Json& claims) const;
  Verdict judge(const Json& claims, UnixTime now) const;

  /// From when claims that were accepted no longer are.
  static UnixTime end_of(const Json& claims);

 private:
  std::vector<std::string> roles_of(const Json& claims) const;

  config::OAuthSettings oauth_;
  std::vector<std::string> known_roles_;
};

}  // namespace sluice::identity
