#include "http/message.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <ctime>
#include <utility>

#include "http/request_parser.hpp"
#include "mcp/jsonrpc.hpp"

namespace sluice::http {
namespace {

constexpr std::size_t usual_head_size = 256;

std::string_view date_header() {
  thread_local std::time_t formatted_at = 0;
  thread_local std::string line;
  if (const std::time_t now = std::time(nullptr); std::exchange(formatted_at, now) != now) {
    line = fmt::format("Date: {:%a, %d %b %Y %H:%M:%S} GMT\r\n", fmt::gmtime(now));
  }
  return line;
}

/// Writes all of the head but what describes the body, and returns the string to go on with.
std::string& begin_head(mcp::Rope& out, Status status, std::string_view headers, const Framing& framing) {
  std::string& head = out.tail(usual_head_size);
  head.append("HTTP/1.1 ").append(fmt::format_int(static_cast<int>(status)).c_str()).append(" ");
  head.append(reason_phrase(status)).append("\r\n").append(date_header()).append(headers);
  if (!framing.keep_alive) {
    head += "Connection: close\r\n";
  } else if (!framing.http_1_1) {
    head += "Connection: keep-alive\r\n";
  }
  return head;
}

void end_with_body(mcp::Rope& out, std::string& head, Status status, mcp::Rope body, const Framing& framing) {
  if (status != Status::no_content) {
    head.append("Content-Length: ").append(fmt::format_int(body.size()).c_str()).append("\r\n");
  }
  head += "\r\n";
  if (!framing.head_only) out.splice(std::move(body));
}

void write_chunk(mcp::Rope& out, std::string_view before, mcp::Rope middle, std::string_view after) {
  out.append(fmt::format("{:x}\r\n{}", before.size() + middle.size() + after.size(), before));
  out.splice(std::move(middle));
  out.append(after);
  out.append("\r\n");
}

}  // namespace

Response Response::refusal(Status status, const std::string& reason, std::string headers) {
  const auto code =
      status >= Status::internal_error ? mcp::RpcCode::internal_error : mcp::RpcCode::invalid_request;
  return {status, std::move(headers), mcp::error_response({}, {code, reason}, mcp::stateless_revision)};
}

void write_response(mcp::Rope& out, Response response, const Framing& framing) {
  std::string& head = begin_head(out, response.status, response.headers, framing);
  if (!response.json.empty()) head += "Content-Type: application/json\r\n";
  end_with_body(out, head, response.status, std::move(response.json), framing);
}

void write_response(mcp::Rope& out, Status status, std::string_view headers, mcp::Rope body,
                    const Framing& framing) {
  end_with_body(out, begin_head(out, status, headers, framing), status, std::move(body), framing);
}

void begin_stream(mcp::Rope& out, std::string_view headers, const Framing& framing) {
  std::string& head = begin_head(out, Status::ok, headers, framing);
  if (framing.http_1_1) head += "Transfer-Encoding: chunked\r\n";
  head += "X-Accel-Buffering: no\r\n\r\n";
}

void write_stream(mcp::Rope& out, mcp::Rope bytes, const Framing& framing) {
  if (!framing.http_1_1) return out.splice(std::move(bytes));
  if (!bytes.empty()) write_chunk(out, {}, std::move(bytes), {});
}

void end_stream(mcp::Rope& out, const Framing& framing) {
  if (framing.http_1_1) out.append("0\r\n\r\n");
}

void begin_events(mcp::Rope& out, std::string_view headers, const Framing& framing) {
  begin_stream(out, fmt::format("{}Content-Type: text/event-stream\r\nCache-Control: no-store\r\n", headers),
               framing);
}

void write_event(mcp::Rope& out, mcp::Rope json) {
  write_chunk(out, "event: message\ndata: ", std::move(json), "\n\n");
}

void write_event_comment(mcp::Rope& out) {
  write_chunk(out, ":", {}, "\n\n");
}

}  // namespace sluice::http
