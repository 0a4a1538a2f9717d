#include "http/routes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "http/origins.hpp"

namespace sluice::http {
namespace {

std::string_view without_parameters(std::string_view media_type) {
  return trim(media_type.substr(0, media_type.find(';')));
}

bool accepts(std::string_view accept_header, std::string_view media_type) {
  if (accept_header.empty()) return true;
  for (std::size_t at = 0; at < accept_header.size();) {
    const std::size_t end = std::min(accept_header.find(',', at), accept_header.size());
    const std::string_view range = without_parameters(accept_header.substr(at, end - at));
    if (range == media_type || matches(range, media_type)) return true;
    at = end + 1;
  }
  return false;
}

Response json_response(Status status, std::string json) {
  Response response{status, "Cache-Control: no-store\r\n"};
  response.json.adopt(std::move(json));
  return response;
}

Response probe(const Request& request, const std::function<Readiness()>& readiness) {
  if (request.method != "GET" && request.method != "HEAD") {
    return Response::refusal(Status::method_not_allowed, "A probe takes GET or HEAD", "Allow: GET, HEAD\r\n");
  }
  if (request.path == "/healthz") return json_response(Status::ok, R"({"status":"ok"})");
  Readiness state = readiness();
  return json_response(state.ready ? Status::ok : Status::unavailable, std::move(state.json));
}

Response preflight(const Request& request) {
  return {Status::no_content, fmt::format("Access-Control-Allow-Methods: GET, POST\r\n"
                                          "Access-Control-Allow-Headers: {}\r\n"
                                          "Access-Control-Max-Age: 600\r\n",
                                          request.preflight_headers)};
}

Routed route_mcp(const Request& request, std::shared_ptr<const Caller> caller, const Ends& ends) {
  McpRequest routed;
  routed.accepts_json = accepts(request.accept, "application/json");
  routed.accepts_events = request.http_1_1 && accepts(request.accept, "text/event-stream");
  routed.watches = request.method == "GET" && routed.accepts_events && !request.mcp_session_id.empty();
  // That takes in DELETE: no session is stored, so there is none to end.
  if (request.method != "POST" && !routed.watches) {
    return Response::refusal(Status::method_not_allowed,
                             "This is an MCP endpoint: POST a JSON-RPC message to it",
                             "Allow: GET, POST, OPTIONS\r\n");
  }
  if (!request.mcp_session_id.empty()) {
    auto session = mcp::Session::from_id(request.mcp_session_id);
    if (!session) return Response::refusal(Status::not_found, "Unknown Mcp-Session-Id; initialize again");
    routed.session = std::move(*session);
  }
  routed.session.caller = std::move(caller);
  routed.session.origin = ends.origin;
  if (routed.watches) return routed;

  if (!equal_ignoring_case(without_parameters(request.content_type), "application/json")) {
    return Response::refusal(Status::unsupported_media_type, "Content-Type must be application/json");
  }
  if (!request.content_encoding.empty() && !equal_ignoring_case(request.content_encoding, "identity")) {
    return Response::refusal(Status::unsupported_media_type, "The body must not be compressed");
  }
  if (!routed.accepts_json && !routed.accepts_events) {
    return Response::refusal(Status::not_acceptable,
                             "Accept must allow application/json or text/event-stream");
  }
  return routed;
}

/// Has `serve` route the request for its caller, if its credential is accepted.
template <typename Serve>
Routed admit(const Request& request, Gate& gate, const Ends& ends, bool may_wait, Serve serve) {
  identity::Verdict verdict = gate.check(request.authorization, may_wait);
  if (verdict.caller) return serve(std::move(verdict.caller));
  if (verdict.kind == identity::Verdict::Kind::pending) return AwaitsKeys();
  return gate.refuse(verdict, *ends.origin, ends.peer);
}

Routed route_other(const Request& request, Site& site, const Ends& ends, bool may_wait) {
  std::vector<std::string> methods;
  if (auto metadata = site.gate.metadata(request.path, *ends.origin)) {
    if (request.method == "GET" || request.method == "HEAD")
      return json_response(Status::ok, std::move(*metadata));
    methods = {"GET", "HEAD"};
  }
  for (const Route& route : site.options.routes) {
    if (route.path.ends_with('/') ? !request.path.starts_with(route.path) : request.path != route.path)
      continue;
    methods.push_back(route.method);
    if (route.method != request.method) continue;
    const auto serve = [&](std::shared_ptr<const Caller> caller) -> Routed {
      return RouteCall{&route,
                       {request.path.substr(route.path.size()), request.query, request.fields, request.body,
                        std::move(caller)}};
    };
    return route.needs_caller ? admit(request, site.gate, ends, may_wait, serve)
                              : serve(mcp::anonymous_caller());
  }
  if (methods.empty())
    return Response::refusal(Status::not_found, "Nothing is served here; the MCP endpoint is /mcp");
  if (request.method == "OPTIONS") return preflight(request);
  return Response::refusal(Status::method_not_allowed, "This path takes " + join(methods),
                           fmt::format("Allow: {}\r\n", join(methods)));
}

}  // namespace

Routed route(const Request& request, Site& site, const Ends& ends, bool may_wait) {
  const Options& options = site.options;
  const bool is_probe = request.path == "/healthz" || request.path == "/readyz";
  // An orchestrator probes by the address of the moment, which no setting can list.
  if (!host_allowed(options, request.host) && !(is_probe && names_an_address(request.host))) {
    return Response::refusal(Status::forbidden,
                             fmt::format("Host '{}' is not in allowed_hosts", request.host));
  }
  if (!origin_allowed(options, request.origin)) {
    return Response::refusal(Status::forbidden,
                             fmt::format("Origin '{}' is not in allowed_origins", request.origin));
  }
  if (is_probe) return probe(request, site.readiness);
  if (!request.is_for_mcp()) return route_other(request, site, ends, may_wait);
  // A browser sends no credential with this.
  if (request.method == "OPTIONS") return preflight(request);
  return admit(request, site.gate, ends, may_wait, [&](std::shared_ptr<const Caller> caller) {
    return route_mcp(request, std::move(caller), ends);
  });
}

std::string cors_headers(const Request& request, const Options& options) {
  if (request.origin.empty() || !origin_allowed(options, request.origin)) return {};
  return fmt::format(
      "Access-Control-Allow-Origin: {}\r\n"
      "Access-Control-Expose-Headers: Mcp-Session-Id, WWW-Authenticate, Retry-After, Content-Disposition\r\n"
      "Vary: Origin\r\n",
      request.origin);
}

}  // namespace sluice::http
