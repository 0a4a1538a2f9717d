#include "identity/claims.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "identity/jwt.hpp"
#include "mcp/jsonrpc.hpp"

namespace sluice::identity {
namespace {

/// For the difference between the issuer's clock and this one.
constexpr std::chrono::seconds leeway{30};

/// A claim's own name may hold dots, as a URL does, so at each level the whole rest is tried first.
const Json* claim_at(const Json& claims, std::string_view path) {
  if (const Json* whole = mcp::member(&claims, path)) return whole;
  for (std::size_t dot = path.find('.'); dot != std::string_view::npos; dot = path.find('.', dot + 1)) {
    if (const Json* inner = mcp::member(&claims, path.substr(0, dot)))
      return claim_at(*inner, path.substr(dot + 1));
  }
  return nullptr;
}

/// A claim holds one string or a list of them. Only scopes are split at spaces: "not admin" is one group.
std::set<std::string_view> values_of(const Json& claims, std::string_view path) {
  std::set<std::string_view> values;
  const Json* claim = claim_at(claims, path);
  if (!claim || claim->is_object()) return values;
  for (const Json& value : *claim) {
    if (!value.is_string()) continue;
    const std::string& text = value.get_ref<const std::string&>();
    if (path == "scope" || path == "scp") {
      for (const std::string_view scope : split(text, ' ')) values.insert(scope);
    } else {
      values.insert(text);
    }
  }
  return values;
}

std::string plain_text(const Json& scalar) {
  return scalar.is_string() ? scalar.get<std::string>() : scalar.dump();
}

}  // namespace

ClaimRules::ClaimRules(const config::Settings& settings) : oauth_(settings.oauth.value()) {
  if (oauth_.audience.empty() && !settings.server.public_url.empty())
    oauth_.audience = {settings.server.public_url};
  for (const config::Role& role : settings.roles) known_roles_.push_back(role.name);
}

bool ClaimRules::is_from_issuer(const Json& claims) const {
  return text_of(claims, "iss") == oauth_.issuer;
}

UnixTime ClaimRules::end_of(const Json& claims) {
  return UnixTime(claims.at("exp").get<double>()) + leeway;
}

Verdict ClaimRules::judge(const Json& claims, UnixTime now) const {
  const std::set<std::string_view> audience = values_of(claims, "aud");
  if (std::ranges::none_of(oauth_.audience, [&](const std::string& ours) { return audience.contains(ours); }))
    return Verdict::invalid("The token is meant for another audience");

  const Json* expiry = mcp::member(&claims, "exp");
  if (!expiry || !expiry->is_number()) return Verdict::invalid("The token does not say when it expires");
  if (now >= end_of(claims)) return Verdict::invalid("The token has expired");
  const Json* start = mcp::member(&claims, "nbf");
  if (start && (!start->is_number() || now + leeway < UnixTime(start->get<double>())))
    return Verdict::invalid("The token is not valid yet");

  const Json* name = claim_at(claims, oauth_.name_claim);
  if (!name || !(name->is_string() || name->is_number_integer()) || plain_text(*name).empty())
    return Verdict::invalid("The token lacks the claim that names its caller");
  // Many issuers let anyone type in any address.
  const Json* verified = mcp::member(&claims, "email_verified");
  if (oauth_.name_claim == "email" && verified && plain_text(*verified) != "true")
    return Verdict::invalid("The token's email address is not verified");

  std::set<std::string_view> scopes = values_of(claims, "scope");
  scopes.merge(values_of(claims, "scp"));
  if (!std::ranges::all_of(oauth_.scopes, [&](const std::string& needed) { return scopes.contains(needed); }))
    return {Verdict::Kind::insufficient_scope, "The token lacks a scope that is needed"};

  Caller caller{Caller::Kind::token, "oauth:" + plain_text(*name), roles_of(claims)};
  for (const auto& claim : claims.items()) {
    if (claim.value().is_primitive() && !claim.value().is_null())
      caller.attributes[claim.key()] = plain_text(claim.value());
  }
  return Verdict::accept(std::make_shared<const Caller>(std::move(caller)));
}

std::vector<std::string> ClaimRules::roles_of(const Json& claims) const {
  std::set<std::string_view> roles(oauth_.default_roles.begin(), oauth_.default_roles.end());
  for (const std::string_view value : values_of(claims, oauth_.roles_claim)) {
    if (oauth_.role_map.empty()) {
      if (std::ranges::find(known_roles_, value) != known_roles_.end()) roles.insert(value);
    } else if (const auto mapped = oauth_.role_map.find(value); mapped != oauth_.role_map.end()) {
      roles.insert(mapped->second.begin(), mapped->second.end());
    }
  }
  return {roles.begin(), roles.end()};
}

}  // namespace sluice::identity
