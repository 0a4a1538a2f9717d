#include "identity/authenticator.hpp"

#include <boost/algorithm/hex.hpp>
#include <unordered_map>
#include <utility>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "identity/tokens.hpp"
#include "mcp/session.hpp"

namespace sluice::identity {
namespace {

/// What follows the scheme, or else empty.
std::string_view bearer_credential(std::string_view authorization) {
  constexpr std::string_view scheme = "Bearer ";
  if (!equal_ignoring_case(authorization.substr(0, scheme.size()), scheme)) return {};
  return trim(authorization.substr(scheme.size()));
}

}  // namespace

/// Who may call, under one version of the settings.
struct Authenticator::Roll {
  struct EqualInConstantTime {
    bool operator()(const std::string& a, const std::string& b) const { return crypto::equal(a, b); }
  };

  bool identifies = false;
  bool allows_anonymous = false;
  /// By the SHA-256 of each key. The time that a search takes can tell only of digests, which open nothing.
  std::unordered_map<std::string, std::shared_ptr<const Caller>, std::hash<std::string>, EqualInConstantTime>
      users;
  std::unique_ptr<Tokens> tokens;
  std::optional<ProtectedResource> resource;
};

void Authenticator::update(const config::Settings& settings) {
  const std::shared_ptr<const Roll> old = roll();
  auto next = std::make_shared<Roll>();
  next->identifies = settings.identifies_callers();
  next->allows_anonymous = settings.server.allow_anonymous;
  for (const config::User& user : settings.users) {
    const auto caller = std::make_shared<const Caller>(user.as_caller());
    for (const std::string& digest : user.key_sha256) next->users[boost::algorithm::unhex(digest)] = caller;
  }
  if (const auto& oauth = settings.oauth) {
    Issuer::Address address{oauth->issuer, oauth->jwks_url, oauth->ca_file};
    const bool same = old && old->tokens && old->tokens->issuer()->address() == address;
    if (same) old->tokens->issuer()->refresh();  // So that a reload also drops a key that was withdrawn.
    next->tokens = std::make_unique<Tokens>(
        settings, same ? old->tokens->issuer() : std::make_shared<Issuer>(std::move(address)));
    next->resource = {settings.server.public_url, oauth->issuer, oauth->scopes};
  }
  const std::lock_guard lock(mutex_);
  roll_ = std::move(next);
}

Verdict Authenticator::check(std::string_view authorization, bool may_wait) const {
  const std::shared_ptr<const Roll> current = roll();
  if (!current->identifies || (authorization.empty() && current->allows_anonymous))
    return Verdict::accept(mcp::anonymous_caller());
  const std::string_view credential = bearer_credential(authorization);
  if (credential.empty())
    return {Verdict::Kind::missing,
            "This server needs the header 'Authorization: Bearer' with a key or token"};

  const std::string digest = crypto::sha256(credential);
  if (const auto user = current->users.find(digest); user != current->users.end())
    return Verdict::accept(user->second);
  return current->tokens ? current->tokens->check(credential, digest, may_wait)
                         : Verdict::invalid("The key is not known");
}

void Authenticator::after_keys(std::function<void()> then) const {
  const std::shared_ptr<const Roll> current = roll();
  if (!current->tokens) return then();
  current->tokens->issuer()->after_refresh(std::move(then));
}

std::optional<ProtectedResource> Authenticator::resource() const {
  return roll()->resource;
}

std::shared_ptr<const Authenticator::Roll> Authenticator::roll() const {
  const std::lock_guard lock(mutex_);
  return roll_;
}

}  // namespace sluice::identity
