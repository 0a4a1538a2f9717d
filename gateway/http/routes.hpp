#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <variant>

#include "http/gate.hpp"
#include "http/message.hpp"
#include "http/options.hpp"
#include "http/server.hpp"
#include "http/tls.hpp"
#include "mcp/endpoint.hpp"

namespace sluice::http {

/// What all of a server's connections share.
struct Site {
  const Options options;
  const std::function<Readiness()> readiness;
  mcp::Endpoint endpoint;
  /// Null for plain HTTP.
  const std::unique_ptr<Certificate> certificate =
      options.tls_cert.empty() ? nullptr : std::make_unique<Certificate>(options.tls_cert, options.tls_key);
  Gate gate{options};
  std::atomic<std::size_t> connections = 0;

  std::string_view scheme() const { return certificate ? "https" : "http"; }
};

/// The two ends of a connection.
struct Ends {
  std::string peer;                           ///< The client's address.
  std::shared_ptr<const std::string> origin;  ///< What the client calls the server: "https://host:8808".
};

/// A request that the MCP endpoint is to answer.
struct McpRequest {
  bool watches = false;  ///< It opens the session's stream of notifications, and has no message.
  mcp::Session session;
  bool accepts_json = false;
  bool accepts_events = false;
};

/// A request that one of the options' routes is to answer.
struct RouteCall {
  const Route* route;
  RouteRequest request;
};

/// A request that is to be routed again once the keys for its token have been fetched.
struct AwaitsKeys {};

using Routed = std::variant<Response, McpRequest, RouteCall, AwaitsKeys>;

/// Checks a request, and answers it unless that is another's job. Only if `may_wait` can it await keys.
Routed route(const Request& request, Site& site, const Ends& ends, bool may_wait);

/// The lines that let a page read the response, if it is of an origin that is allowed.
std::string cors_headers(const Request& request, const Options& options);

}  // namespace sluice::http
