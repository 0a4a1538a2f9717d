#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/caller.hpp"

// What the server offers besides MCP and the probes.
namespace sluice::http {

enum class Status {
  ok = 200,
  accepted = 202,
  no_content = 204,
  bad_request = 400,
  unauthorized = 401,
  forbidden = 403,
  not_found = 404,
  method_not_allowed = 405,
  not_acceptable = 406,
  request_timeout = 408,
  conflict = 409,
  gone = 410,
  content_too_large = 413,
  unsupported_media_type = 415,
  expectation_failed = 417,
  too_many_requests = 429,
  headers_too_large = 431,
  internal_error = 500,
  unavailable = 503,
};

using Fields = std::vector<std::pair<std::string, std::string>>;

struct RouteRequest {
  std::string path;   ///< What follows the route's own path, as it was sent.
  std::string query;  ///< What follows the `?`, as it was sent.
  Fields headers;
  std::string body;
  /// Never null. It is the anonymous caller unless the route needs one.
  std::shared_ptr<const Caller> caller;

  /// The first of that name, in any letter case, or else empty.
  std::string_view header(std::string_view name) const;
};

/// The way back for one request: send(), or else begin(), write() as often as needed and end(). Copies share
/// the one response, and may be used from any thread, also after the server has gone.
///
/// If the last copy goes before the response is complete, that is an abort().
class Responder {
 public:
  class State;

  explicit Responder(std::shared_ptr<State> state) : state_(std::move(state)) {}

  /// `headers` holds Content-Type and the like; the server adds the length and `Cache-Control: no-store`.
  /// Throws std::invalid_argument if one holds a control character.
  void send(Status status, const Fields& headers, std::string body) const;

  /// Begins a 200 response whose length is not known yet.
  void begin(const Fields& headers) const;

  /// Blocks while the client is more than a megabyte behind, so it is not for an I/O thread. False once the
  /// client has gone, which includes reading nothing for `idle_timeout`, or once `stop` fires.
  bool write(std::string bytes, const std::stop_token& stop = {}) const;

  void end() const;

  /// After begin(), breaks the connection so that the client sees a failed download and not a short one.
  /// Before it, answers 500. It never blocks, and makes a write() that does return false.
  void abort() const;

  /// Fires when the client has gone or the server stops. Callbacks run on an I/O thread and must not block.
  std::stop_token stop_token() const;

 private:
  std::shared_ptr<State> state_;
};

struct Route {
  std::string method;  ///< HEAD does not reach a route for GET, so a link checker uses up no download.
  /// One that ends in `/`, such as "/exports/", also takes every path below it.
  std::string path;
  /// Whether it asks for the same credential as /mcp.
  bool needs_caller = true;
  /// Called on an I/O thread, so it must not block. An exception is logged, and is an abort().
  std::function<void(RouteRequest request, Responder responder)> handle;
};

}  // namespace sluice::http
