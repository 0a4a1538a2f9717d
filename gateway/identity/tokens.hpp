#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "identity/claims.hpp"
#include "identity/issuer.hpp"

namespace sluice::identity {

/// Judges access tokens, and remembers the good ones until they expire or the issuer's keys change. Safe from
/// any thread.
class Tokens {
 public:
  Tokens(const config::Settings& settings, std::shared_ptr<Issuer> issuer)
      : rules_(settings), issuer_(std::move(issuer)) {}

  /// `digest` is the token's SHA-256. Unless `may_wait`, the verdict is not `pending`.
  Verdict check(std::string_view text, const std::string& digest, bool may_wait);

  const std::shared_ptr<Issuer>& issuer() const { return issuer_; }

 private:
  struct Known {
    std::shared_ptr<const Caller> caller;
    UnixTime end;
    std::uint64_t keys_version;
  };

  bool holds(const Known& known, UnixTime now) const {
    return now < known.end && known.keys_version == issuer_->version();
  }
  std::shared_ptr<const Caller> recall(const std::string& digest, UnixTime now);
  void remember(const std::string& digest, Known known, UnixTime now);

  const ClaimRules rules_;
  const std::shared_ptr<Issuer> issuer_;
  std::mutex mutex_;
  std::unordered_map<std::string, Known> known_;
};

}  // namespace sluice::identity
