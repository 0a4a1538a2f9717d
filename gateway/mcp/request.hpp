#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/caller.hpp"
#include "mcp/types.hpp"

namespace sluice::mcp {

class Call;

/// A service's handle on one request. It is cheap to copy, and safe to use from any thread at any time.
class Request {
 public:
  /// A request from no client, for calling a service directly. It is never stopped and cannot ask.
  explicit Request(Caller caller) : caller_(std::make_shared<const Caller>(std::move(caller))) {}
  Request() : Request(Caller()) {}
  explicit Request(std::shared_ptr<Call> call) : call_(std::move(call)) {}

  /// Never null.
  const std::shared_ptr<const Caller>& caller() const;

  /// Tells one of a caller's clients from another, and may be empty. The client can choose it at will.
  std::string_view scope() const;

  /// Where the client reached the server, such as "https://host:8808": what its Host header names. Empty
  /// unless it came over HTTP.
  std::string_view origin() const;

  /// Fires when the client cancels or the transport shuts down; the reply is then dropped. Stop callbacks run
  /// on a transport's thread, so they must not block.
  std::stop_token stop_token() const;

  /// Tells a client that asked for progress; `done` must rise. Until the first use, such a client is told the
  /// elapsed seconds once a second.
  void progress(double done, std::optional<double> total = {}, std::string_view message = {}) const;

  /// Whether the client can show a form. If not, replying with InputRequired fails the request.
  bool can_ask() const;

  /// The answer to a Question of the last InputRequired, if there is one.
  std::optional<Answer> answer(const std::string& key) const;

  /// The state of the last InputRequired; empty on the first round.
  std::string state() const;

 private:
  std::shared_ptr<Call> call_;
  std::shared_ptr<const Caller> caller_;  ///< Where there is no call.
};

}  // namespace sluice::mcp
