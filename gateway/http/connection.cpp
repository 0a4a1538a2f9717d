#include "http/connection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/asio/post.hpp>
#include <span>
#include <utility>

#include "base/log.hpp"

namespace sluice::http {
namespace {

/// Reading pauses while this much waits behind the request being served.
constexpr std::size_t max_pipelined = 4 * max_head_size;
constexpr std::chrono::seconds linger_time{2};
constexpr std::chrono::seconds quiet_stream_time{15};

Status status_of(mcp::Ending ending) {
  switch (ending) {
    case mcp::Ending::accepted:
    case mcp::Ending::cancelled:
      return Status::accepted;
    case mcp::Ending::malformed:
      return Status::bad_request;
    case mcp::Ending::unknown_method:
      return Status::not_found;
    case mcp::Ending::answered:
      break;
  }
  return Status::ok;
}

}  // namespace

/// Carries what the endpoint sends, from any thread, over to the connection's.
class Connection::Exchange final : public mcp::Channel {
 public:
  explicit Exchange(Connection& connection)
      : executor_(connection.socket_.get_executor()), connection_(connection.weak_from_this()) {}

  void begin_session(const mcp::Session& session) override {
    post([id = session.id()](Connection& connection) {
      connection.call_.response_headers += fmt::format("Mcp-Session-Id: {}\r\n", id);
    });
  }

  void send(mcp::Rope message) override {
    post([text = std::move(message)](Connection& connection) mutable {
      connection.send_event(std::move(text));
    });
  }

  void finish(mcp::Ending ending, mcp::Rope response) override {
    post([ending, text = std::move(response)](Connection& connection) mutable {
      connection.finish_call(ending, std::move(text));
    });
  }

 private:
  template <typename Action>
  void post(Action action) {
    boost::asio::post(executor_, [held = connection_, act = std::move(action)]() mutable {
      const auto connection = held.lock();
      if (!connection || !connection->in_call()) return;
      act(*connection);
      connection->advance();
    });
  }

  Executor executor_;
  std::weak_ptr<Connection> connection_;
};

Connection::Connection(Socket socket, Site& site, std::function<void()> closed)
    : socket_(std::move(socket)), site_(site), closed_(std::move(closed)), parser_(site.options.max_body) {}

void Connection::start() {
  admitted_ = ++site_.connections <= site_.options.max_connections;
  if (!admitted_) --site_.connections;
  boost::system::error_code error;
  socket_.set_option(boost::asio::ip::tcp::no_delay(true), error);
  socket_.non_blocking(true, error);
  if (error) return close();
  if (!admitted_) {
    refuse(
        Response::refusal(Status::unavailable, "The server has too many connections", "Retry-After: 1\r\n"));
  }
  advance();
}

void Connection::close() {
  if (phase_ == Phase::closed) return;
  if (in_call()) receipt_.hang_up();
  phase_ = Phase::closed;
  if (admitted_) --site_.connections;
  boost::system::error_code ignored;
  socket_.close(ignored);
  closed_();
}

void Connection::enter(Phase phase) {
  phase_ = phase;
  since_ = Clock::now();
}

void Connection::tick(Clock::time_point now) {
  const auto waited = now - since_;
  const bool overdue = waited >= site_.options.idle_timeout;
  if (write_pending_) {
    if (overdue) close();
  } else if (phase_ == Phase::lingering) {
    if (waited >= linger_time) close();
  } else if (phase_ == Phase::streaming && (overdue || waited >= quiet_stream_time)) {
    write_event_comment(output_);
    advance();
  } else if (phase_ == Phase::reading && overdue) {
    if (!parser_.begun()) return close();
    refuse(Response::refusal(Status::request_timeout, "The request took too long to arrive"));
    advance();
  }
}

/// Does all that can be done without waiting. Every event ends here.
void Connection::advance() {
  flush();
  // The next request waits until the last response is out, so a client that does not read costs no memory.
  while (phase_ == Phase::reading && output_.empty()) {
    if (input_.empty() || !parse()) {
      if (input_ended_) close();
      break;
    }
    flush();
  }
  if (phase_ == Phase::leaving && output_.empty()) {
    boost::system::error_code ignored;
    socket_.shutdown(Socket::shutdown_send, ignored);
    enter(Phase::lingering);
  }
  if (input_ended_ && in_call()) receipt_.hang_up();
  if (input_ended_ && phase_ == Phase::lingering) close();
  read();
}

void Connection::read() {
  if (phase_ >= Phase::leaving) input_.clear();
  if (read_pending_ || input_ended_ || phase_ == Phase::closed || input_.size() >= max_pipelined) return;
  read_pending_ = true;
  socket_.async_read_some(boost::asio::buffer(buffer_),
                          [self = shared_from_this()](const boost::system::error_code& error,
                                                      std::size_t size) { self->on_read(error, size); });
}

void Connection::on_read(const boost::system::error_code& error, std::size_t size) {
  read_pending_ = false;
  if (error && error != boost::asio::error::eof) return close();
  // A client that has only finished sending may still be reading.
  input_ended_ = error.failed();
  input_.append(buffer_.data(), size);
  advance();
}

bool Connection::parse() {
  const bool was_begun = parser_.begun();
  std::string_view rest = input_;
  const RequestParser::Step step = parser_.parse(rest);
  input_.erase(0, input_.size() - rest.size());
  switch (step) {
    case RequestParser::Step::need_more:
      if (!was_begun && parser_.begun()) enter(Phase::reading);
      return false;
    case RequestParser::Step::need_continue:
      output_.append(continue_response);
      break;
    case RequestParser::Step::refused:
      refuse(parser_.refusal());
      break;
    case RequestParser::Step::complete:
      serve(parser_.request());
      parser_.next();
      break;
  }
  return true;
}

void Connection::serve(const Request& request) {
  framing_ = {request.http_1_1, request.keep_alive, request.method == "HEAD"};
  try {
    auto routed = route(request, site_.options, site_.readiness);
    if (auto* response = std::get_if<Response>(&routed)) return respond(std::move(*response));
    call(request, std::get<McpRequest>(std::move(routed)));
  } catch (const std::exception& error) {
    log::error(fmt::format("An HTTP request failed: {}", error.what()));
    refuse(Response::refusal(Status::internal_error, "Internal error; the server's log has the cause"));
  }
}

void Connection::call(const Request& request, McpRequest routed) {
  call_ = std::move(routed);
  phase_ = Phase::calling;
  auto exchange = std::make_shared<Exchange>(*this);
  const mcp::Headers headers{request.mcp_protocol_version, request.mcp_method, request.mcp_name,
                             call_.accepts_events};
  receipt_ = call_.watches
                 ? site_.endpoint.watch(call_.session, std::move(exchange))
                 : site_.endpoint.receive(request.body, call_.session, &headers, std::move(exchange));
}

void Connection::send_event(mcp::Rope message) {
  if (phase_ == Phase::calling) {
    begin_events(output_, call_.response_headers, framing_);
    enter(Phase::streaming);
    // Some clients and proxies hold the head back until the body begins.
    if (message.empty()) write_event_comment(output_);
  }
  if (!message.empty()) write_event(output_, std::move(message));
}

void Connection::finish_call(mcp::Ending ending, mcp::Rope response) {
  receipt_ = {};
  // A cancelled request has no response, which only a stream can express.
  const bool as_events = phase_ == Phase::streaming ||
                         (ending == mcp::Ending::cancelled && call_.accepts_events) ||
                         (ending == mcp::Ending::answered && !call_.accepts_json);
  if (!as_events) return respond({status_of(ending), std::move(call_.response_headers), std::move(response)});
  send_event(std::move(response));
  end_events(output_);
  end_response();
}

void Connection::respond(Response response) {
  write_response(output_, std::move(response), framing_);
  end_response();
}

void Connection::refuse(Response response) {
  framing_ = {};
  respond(std::move(response));
}

void Connection::end_response() {
  enter(framing_.keep_alive ? Phase::reading : Phase::leaving);
}

void Connection::flush() {
  while (!output_.empty() && !write_pending_ && phase_ != Phase::closed) {
    std::array<boost::asio::const_buffer, 16> pieces;
    const std::size_t count = std::min(output_.piece_count(), pieces.size());
    for (std::size_t i = 0; i < count; ++i) pieces[i] = boost::asio::buffer(output_.piece(i));
    boost::system::error_code error;
    output_.drop(socket_.write_some(std::span(pieces.data(), count), error));
    if (error == boost::asio::error::would_block) {
      write_pending_ = true;
      socket_.async_wait(Socket::wait_write, [self = shared_from_this()](const boost::system::error_code&) {
        self->write_pending_ = false;
        self->advance();
      });
    } else if (error) {
      close();
    } else {
      since_ = Clock::now();
    }
  }
}

}  // namespace sluice::http
