#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "mcp/channel.hpp"
#include "mcp/negotiation.hpp"
#include "mcp/service.hpp"

namespace sluice::mcp {

struct Context;

inline constexpr std::size_t max_batch_size = 100;

/// A transport's hold on the calls that one message began.
class Receipt {
 public:
  /// The client has closed the connection that the response would travel on.
  void hang_up() const;

  /// Ends those that only watch for changes, and leaves the ones that do work.
  void end_subscriptions() const;

 private:
  friend class Endpoint;

  std::vector<std::weak_ptr<Call>> calls_;
};

/// MCP in every revision, for any transport: text comes in, and what answers it goes out on a Channel.
/// Safe from several threads at once.
class Endpoint {
 public:
  static constexpr std::chrono::milliseconds tick_period{250};

  explicit Endpoint(Service& service);
  Endpoint(const Endpoint&) = delete;
  Endpoint& operator=(const Endpoint&) = delete;
  ~Endpoint() { cancel_all(); }

  /// Handles one message or batch, and finishes the channel now or later. `headers` is null on a transport
  /// that has none; the channel of its `notifications/initialized` then stays open, as that of watch() does.
  Receipt receive(std::string_view text, const Session& session, const Headers* headers,
                  std::shared_ptr<Channel> channel);

  /// Sends the session's list-changed notifications on `channel`, in place of any earlier one.
  Receipt watch(const Session& session, std::shared_ptr<Channel> channel);

  /// Reports the progress of long calls. Call it every tick_period while there are any.
  void tick(std::chrono::steady_clock::time_point now = std::chrono::steady_clock::now());

  /// Whether the service owes a reply.
  bool busy() const;

  /// Once this returns, no channel is used or held any more.
  void cancel_all();

 private:
  struct Delivery;

  void handle_batch(Json& batch, Delivery& delivery, std::shared_ptr<Channel> channel);
  void handle(Json& document, Delivery& delivery, std::shared_ptr<Channel> channel);
  void handle_request(const Message& request, Session terms, Delivery& delivery,
                      std::shared_ptr<Channel> channel);
  void handle_notification(const Message& notification, const Delivery& delivery,
                           std::shared_ptr<Channel> channel);
  void handle_response(const Message& response, const Session& session);

  std::shared_ptr<Context> context_;
};

}  // namespace sluice::mcp
