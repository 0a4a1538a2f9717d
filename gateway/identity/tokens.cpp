#include "identity/tokens.hpp"

#include <utility>

#include "identity/jwt.hpp"

namespace sluice::identity {
namespace {

constexpr std::size_t max_known_tokens = 4096;

}  // namespace

Verdict Tokens::check(std::string_view text, const std::string& digest, bool may_wait) {
  const UnixTime now = std::chrono::system_clock::now().time_since_epoch();
  if (auto caller = recall(digest, now)) return Verdict::accept(std::move(caller));

  const std::optional<Jwt> token = Jwt::parse(text);
  if (!token) return Verdict::invalid("The credential is neither a known key nor a JSON Web Token");
  if (const std::string_view fault = token->fault(); !fault.empty()) return Verdict::invalid(fault);
  if (!rules_.is_from_issuer(token->claims)) return Verdict::invalid("The token is from another issuer");

  const Issuer::Keys keys = issuer_->keys();
  const auto signature = keys.set ? keys.set->check(*token) : KeySet::Signature::unknown_key;
  if (signature == KeySet::Signature::good) {
    Verdict verdict = rules_.judge(token->claims, now);
    if (verdict.caller)
      remember(digest, {verdict.caller, ClaimRules::end_of(token->claims), keys.version}, now);
    return verdict;
  }
  // A bad signature counts too, since some issuers give a new key the old one's id, or none.
  if (may_wait && (issuer_->version() != keys.version || issuer_->refresh())) return {Verdict::Kind::pending};
  if (signature == KeySet::Signature::bad) return Verdict::invalid("The token's signature is wrong");
  if (keys.current) return Verdict::invalid("The token is signed with a key that its issuer does not list");
  return {Verdict::Kind::unavailable, "The keys of the token's issuer cannot be fetched for now"};
}

std::shared_ptr<const Caller> Tokens::recall(const std::string& digest, UnixTime now) {
  const std::lock_guard lock(mutex_);
  const auto found = known_.find(digest);
  return found != known_.end() && holds(found->second, now) ? found->second.caller : nullptr;
}

void Tokens::remember(const std::string& digest, Known known, UnixTime now) {
  const std::lock_guard lock(mutex_);
  if (known_.size() >= max_known_tokens) {
    // Making much room at once keeps these sweeps rare. A token that is forgotten is only verified again.
    std::erase_if(known_, [&](const auto& entry) { return !holds(entry.second, now); });
    while (known_.size() > max_known_tokens * 3 / 4) known_.erase(known_.begin());
  }
  known_.insert_or_assign(digest, std::move(known));
}

}  // namespace sluice::identity
