#include "http/routes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "http/origins.hpp"

namespace sluice::http {
namespace {

using Routed = std::variant<Response, McpRequest>;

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

Routed route_mcp(const Request& request) {
  if (request.method == "OPTIONS") return preflight(request);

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

}  // namespace

Routed route(const Request& request, const Options& options, const std::function<Readiness()>& readiness) {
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
  if (is_probe) return probe(request, readiness);
  if (request.path != "/mcp" && request.path != "/mcp/") {
    return Response::refusal(Status::not_found, "Nothing is served here; the MCP endpoint is /mcp");
  }

  Routed routed = route_mcp(request);
  if (!request.origin.empty()) {
    auto* response = std::get_if<Response>(&routed);
    (response ? response->headers : std::get<McpRequest>(routed).response_headers) += fmt::format(
        "Access-Control-Allow-Origin: {}\r\nAccess-Control-Expose-Headers: Mcp-Session-Id\r\nVary: "
        "Origin\r\n",
        request.origin);
  }
  return routed;
}

}  // namespace sluice::http
