#pragma once

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "http/outbox.hpp"
#include "http/request_parser.hpp"
#include "http/routes.hpp"
#include "mcp/endpoint.hpp"

namespace sluice::http {

using Clock = std::chrono::steady_clock;
using Executor = boost::asio::io_context::executor_type;
using Socket = boost::asio::basic_stream_socket<boost::asio::ip::tcp, Executor>;

/// One client's socket, which serves its requests in turn. It belongs to the thread of the socket's executor.
///
/// A read is pending even while a call runs: that is how a client's leaving is noticed. It has no timer of
/// its own, so that a request costs no re-arming; its owner calls tick().
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  /// `closed` is called once, on the connection's thread, when the socket has been closed.
  Connection(Socket socket, Site& site, std::function<void()> closed);

  void start();

  /// Enforces the time limits, and keeps a quiet stream alive.
  void tick(Clock::time_point now);

  void close();

 private:
  class Exchange;
  class Bell;

  enum class Phase {
    reading,    ///< Waiting for a request, or for the rest of one.
    awaiting,   ///< The request waits in the parser, for the keys that check its token.
    relaying,   ///< A route has the request.
    calling,    ///< The endpoint has the request.
    streaming,  ///< The same, and the response has begun as a stream of events.
    leaving,    ///< The last response is on its way out.
    lingering,  ///< It is out. Closing with input unread would reset the connection and could destroy it.
    closed,
  };

  void read();
  void on_read(const boost::system::error_code& error, std::size_t size);
  void receive(std::string_view bytes);
  void advance();
  /// False if more input is needed.
  bool parse();
  void serve(bool may_wait);
  void note_host(const std::string& host);
  /// A function that any thread may call to have this connection go on. It replaces the last one.
  std::function<void()> new_bell();
  void silence_bell();
  void hand_over(RouteCall routed);
  void relay();
  void reset_on_close(bool reset);
  void call(const Request& request, McpRequest routed);
  void send_event(mcp::Rope message);
  void finish_call(mcp::Ending ending, mcp::Rope response);
  void respond(Response response);
  void refuse(Response response);
  void end_response();
  void flush();
  bool all_sent() const { return output_.empty() && wire_.empty(); }
  void enter(Phase phase);
  bool in_call() const { return phase_ == Phase::calling || phase_ == Phase::streaming; }

  Socket socket_;
  Site& site_;
  std::function<void()> closed_;
  RequestParser parser_;

  Phase phase_ = Phase::reading;
  Clock::time_point since_ = Clock::now();  ///< When the phase or request began, or bytes last went out.
  bool admitted_ = false;
  bool read_pending_ = false;
  bool write_pending_ = false;
  bool input_ended_ = false;

  Ends ends_;
  std::string host_;  ///< The header that `ends_` was made from.

  Framing framing_;
  std::string response_headers_;
  std::string authorization_;  ///< Of the call, to be checked again for as long as it streams.
  McpRequest call_;
  mcp::Receipt receipt_;
  std::shared_ptr<Bell> bell_;
  std::shared_ptr<Outbox> outbox_;
  bool downloading_ = false;  ///< A route's streamed response has begun, and is not all out.

  std::string input_;  ///< Received and not yet parsed.
  mcp::Rope output_;
  std::optional<Tls> tls_;
  mcp::Rope wire_;  ///< With TLS, what is encrypted and not yet sent.
  std::array<char, 4096> buffer_{};
};

}  // namespace sluice::http
