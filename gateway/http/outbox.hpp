#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "http/message.hpp"

namespace sluice::http {

/// Where the response of a route waits for its connection's thread. Safe from any thread.
class Outbox {
 public:
  /// What the route has done since the last take().
  struct Parcel {
    enum class Head { none, whole, streamed };

    Head head = Head::none;
    Status status = Status::ok;
    std::string headers;
    mcp::Rope body;
    bool last = false;
  };

  /// `ring` is called, on any thread, when there is something to take.
  explicit Outbox(std::function<void()> ring) : ring_(std::move(ring)) {}

  /// When it and its copies have gone, the response is aborted unless it is complete.
  static Responder responder_for(std::shared_ptr<Outbox> outbox);

  // For the route; Responder describes them.
  void open(Parcel::Head head, Status status, std::string headers, std::string body);
  bool write(std::string bytes, const std::stop_token& stop);
  void end();
  void abort();
  std::stop_token stop_token() const { return gone_.get_token(); }

  // For the connection.
  Parcel take();
  /// Whether a streamed response was aborted.
  bool broken() const;
  void hang_up() { gone_.request_stop(); }

 private:
  enum class Stage { unanswered, streaming, complete, broken };

  const std::function<void()> ring_;
  std::stop_source gone_;
  mutable std::mutex mutex_;
  std::condition_variable_any room_;
  Stage stage_ = Stage::unanswered;
  Parcel parcel_;
};

}  // namespace sluice::http
