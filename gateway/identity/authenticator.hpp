#pragma once

#include <memory>

#include "config/settings.hpp"

namespace sluice::identity {

/// Says who is behind a credential. Safe from any thread.
class Authenticator {
 public:
  /// It does not wait for the issuer of tokens, whose keys are fetched in the background.
  explicit Authenticator(const config::Settings& settings);
  ~Authenticator();

  /// Takes the users, [oauth], `allow_anonymous` and `public_url`. They hold from the next request on.
  void update(const config::Settings& settings);
};

}  // namespace sluice::identity
