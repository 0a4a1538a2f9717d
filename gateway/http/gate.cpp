#include "http/gate.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "identity/authenticator.hpp"
#include "mcp/json_writer.hpp"
#include "mcp/session.hpp"
#include "outbound/fetch.hpp"

namespace sluice::http {
namespace {

using identity::ProtectedResource;
using identity::Verdict;

constexpr std::string_view metadata_path = "/.well-known/oauth-protected-resource";

/// Beyond these, refusals are counted, so that a stranger cannot push the team's entries out of the audit
/// trail.
constexpr std::size_t reports_a_minute = 100;

std::string url_of(const ProtectedResource& resource, std::string_view origin) {
  return resource.url.empty() ? fmt::format("{}/mcp", origin) : resource.url;
}

std::string metadata_path_of(std::string_view url) {
  const std::string_view path = outbound::path_of(url);
  return fmt::format("{}{}", metadata_path, path == "/" ? "" : path);
}

std::string challenge(const Verdict& verdict, const std::optional<ProtectedResource>& resource,
                      std::string_view origin) {
  std::vector<std::string> parameters;
  const auto add = [&](std::string_view name, std::string_view value) {
    parameters.push_back(fmt::format(R"({}="{}")", name, JsonText::of(value).escaped));
  };
  if (verdict.kind != Verdict::Kind::missing) {
    add("error", verdict.kind == Verdict::Kind::invalid ? "invalid_token" : "insufficient_scope");
    add("error_description", verdict.reason);
  }
  if (resource) {
    const std::string url = url_of(*resource, origin);
    add("resource_metadata", outbound::origin_of(url) + metadata_path_of(url));
    if (!resource->scopes.empty()) add("scope", join(resource->scopes, " "));
  } else {
    add("realm", "sluice");
  }
  return fmt::format("WWW-Authenticate: Bearer {}\r\n", join(parameters));
}

}  // namespace

Verdict Gate::check(std::string_view authorization, bool may_wait) const {
  return options_.authenticator ? options_.authenticator->check(authorization, may_wait)
                                : Verdict::accept(mcp::anonymous_caller());
}

Response Gate::refuse(const Verdict& verdict, std::string_view origin, std::string_view peer) {
  report(verdict.reason, peer);
  const std::string reason(verdict.reason);
  // A 401 would make the client throw away a token that may well be good.
  if (verdict.kind == Verdict::Kind::unavailable)
    return Response::refusal(Status::unavailable, reason, "Retry-After: 5\r\n");
  return Response::refusal(
      verdict.kind == Verdict::Kind::insufficient_scope ? Status::forbidden : Status::unauthorized, reason,
      challenge(verdict, options_.authenticator->resource(), origin));
}

std::optional<std::string> Gate::metadata(std::string_view path, std::string_view origin) const {
  if (!path.starts_with(metadata_path) || !options_.authenticator) return std::nullopt;
  const auto resource = options_.authenticator->resource();
  if (!resource) return std::nullopt;
  const std::string url = url_of(*resource, origin);
  const std::string_view rest = path.substr(metadata_path.size());
  if (!rest.empty() && rest != "/mcp" && path != metadata_path_of(url)) return std::nullopt;

  mcp::JsonWriter out;
  out.text("resource", url).array("authorization_servers").text({}, resource->issuer).end();
  out.array("bearer_methods_supported").text({}, "header").end();
  if (!resource->scopes.empty()) out.array("scopes_supported");
  for (const std::string& scope : resource->scopes) out.text({}, scope);
  return out.take().flat();
}

void Gate::report(std::string_view reason, std::string_view peer) {
  if (!options_.on_refused) return;
  std::unique_lock lock(mutex_);
  if (refused_ == 0) first_refused_ = std::chrono::steady_clock::now();
  if (++refused_ > reports_a_minute) return;
  lock.unlock();
  options_.on_refused(reason, peer);
}

void Gate::tick(std::chrono::steady_clock::time_point now) {
  std::unique_lock lock(mutex_);
  if (now < first_refused_ + std::chrono::minutes(1)) return;
  const std::size_t refused = std::exchange(refused_, 0);
  lock.unlock();
  if (refused > reports_a_minute)
    options_.on_refused(fmt::format("{} more requests were refused for their credentials within a minute",
                                    refused - reports_a_minute),
                        {});
}

}  // namespace sluice::http
