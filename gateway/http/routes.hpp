#pragma once

#include <functional>
#include <string>
#include <variant>

#include "http/message.hpp"
#include "http/options.hpp"
#include "http/server.hpp"
#include "mcp/session.hpp"

namespace sluice::http {

/// A request that the MCP endpoint is to answer.
struct McpRequest {
  bool watches = false;  ///< It opens the session's stream of notifications, and has no message.
  mcp::Session session;
  bool accepts_json = false;
  bool accepts_events = false;
  std::string response_headers;
};

/// Checks a request, and answers it unless that is the endpoint's job.
std::variant<Response, McpRequest> route(const Request& request, const Options& options,
                                         const std::function<Readiness()>& readiness);

}  // namespace sluice::http
