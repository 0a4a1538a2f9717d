#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "identity/verdict.hpp"

namespace sluice::config {
struct Settings;
}

namespace sluice::identity {

/// What a client has to know to get a token.
struct ProtectedResource {
  std::string url;  ///< Empty if it is wherever the client reached the server.
  std::string issuer;
  std::vector<std::string> scopes;
};

/// Says who is behind a credential. Safe from any thread, and no method waits for the network.
class Authenticator {
 public:
  /// The keys of the issuer of tokens are fetched in the background.
  explicit Authenticator(const config::Settings& settings) { update(settings); }

  /// Takes the users, [oauth], `allow_anonymous` and `public_url`. They hold from the next request on.
  void update(const config::Settings& settings);

  /// `authorization` is the header of that name, or empty. If the verdict is `pending`, which it can be only
  /// if `may_wait`, ask again after_keys().
  Verdict check(std::string_view authorization, bool may_wait) const;

  /// Calls `then` once no keys are being fetched, on this thread or another. It must not block.
  void after_keys(std::function<void()> then) const;

  /// Nothing without [oauth].
  std::optional<ProtectedResource> resource() const;

 private:
  struct Roll;

  std::shared_ptr<const Roll> roll() const;

  mutable std::mutex mutex_;
  std::shared_ptr<const Roll> roll_;
};

}  // namespace sluice::identity
