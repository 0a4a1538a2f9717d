#pragma once

#include <string>
#include <string_view>

#include "http/route.hpp"
#include "mcp/rope.hpp"

namespace sluice::http {

/// A request, with the headers that matter here. An absent one is empty, and a repeated one is joined by
/// commas.
struct Request {
  std::string method;
  std::string path;  ///< Without the query.
  std::string query;
  bool http_1_1 = true;
  bool keep_alive = false;

  std::string host;
  std::string authorization;
  std::string origin;
  std::string accept;
  std::string content_type;
  std::string content_encoding;
  std::string transfer_encoding;
  std::string expect;
  std::string preflight_headers;
  std::string mcp_session_id;
  std::string mcp_protocol_version;
  std::string mcp_method;
  std::string mcp_name;

  Fields fields;  ///< All of the headers, unless it is for the MCP endpoint.
  std::string body;

  bool is_for_mcp() const { return path == "/mcp" || path == "/mcp/"; }
};

struct Response {
  Status status = Status::ok;
  std::string headers{};  ///< Whole lines, besides those that describe the body and the connection.
  mcp::Rope json{};       ///< The body, if there is one.

  /// The body is a JSON-RPC error without an id, which MCP clients know how to show.
  static Response refusal(Status status, const std::string& reason, std::string headers = {});
};

/// How a response has to be put for the request that it answers.
struct Framing {
  bool http_1_1 = true;
  bool keep_alive = false;
  bool head_only = false;
};

inline constexpr std::string_view continue_response = "HTTP/1.1 100 Continue\r\n\r\n";

void write_response(mcp::Rope& out, Response response, const Framing& framing);

/// `headers` names the body's type.
void write_response(mcp::Rope& out, Status status, std::string_view headers, mcp::Rope body,
                    const Framing& framing);

// A 200 response of unknown length. HTTP/1.0 has no chunks, so there it ends with the connection.
void begin_stream(mcp::Rope& out, std::string_view headers, const Framing& framing);
void write_stream(mcp::Rope& out, mcp::Rope bytes, const Framing& framing);
void end_stream(mcp::Rope& out, const Framing& framing);

// A stream of server-sent events, for HTTP/1.1.
void begin_events(mcp::Rope& out, std::string_view headers, const Framing& framing);
void write_event(mcp::Rope& out, mcp::Rope json);
void write_event_comment(mcp::Rope& out);

}  // namespace sluice::http
