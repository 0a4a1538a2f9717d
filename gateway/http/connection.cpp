#include "http/connection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/asio/post.hpp>
#include <mutex>
#include <span>
#include <utility>

#include "base/address.hpp"
#include "base/log.hpp"
#include "identity/authenticator.hpp"

namespace sluice::http {
namespace {

/// Reading pauses while this much waits behind the request being served.
constexpr std::size_t max_pipelined = 4 * max_head_size;
constexpr std::chrono::seconds linger_time{2};
constexpr std::chrono::seconds handshake_time{10};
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
      connection.response_headers_ += fmt::format("Mcp-Session-Id: {}\r\n", id);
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

/// Wakes the connection from any thread. Once silenced it does not touch the executor, which may be gone.
class Connection::Bell : public std::enable_shared_from_this<Bell> {
 public:
  explicit Bell(Connection& connection)
      : executor_(connection.socket_.get_executor()), connection_(connection.weak_from_this()) {}

  void ring() {
    const std::lock_guard lock(mutex_);
    if (!executor_) return;
    boost::asio::post(*executor_, [self = shared_from_this()] {
      const auto connection = self->connection_.lock();
      if (!connection || connection->bell_ != self) return;
      if (connection->phase_ == Phase::awaiting) connection->serve(/*may_wait=*/false);
      connection->advance();
    });
  }

  void silence() {
    const std::lock_guard lock(mutex_);
    executor_.reset();
  }

 private:
  std::mutex mutex_;
  std::optional<Executor> executor_;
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
  if (!error) ends_.peer = socket_.remote_endpoint(error).address().to_string();
  // A handshake is too much work for a connection that is one too many.
  if (error || (site_.certificate && !admitted_)) return close();
  if (site_.certificate) tls_.emplace(*site_.certificate);
  if (!admitted_) {
    refuse(
        Response::refusal(Status::unavailable, "The server has too many connections", "Retry-After: 1\r\n"));
  }
  advance();
}

void Connection::close() {
  if (phase_ == Phase::closed) return;
  if (in_call()) receipt_.hang_up();
  if (outbox_) outbox_->hang_up();
  silence_bell();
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
  if (phase_ == Phase::streaming && !site_.gate.check(authorization_, /*may_wait=*/false).caller)
    receipt_.end_subscriptions();
  if (tls_ && !tls_->established()) {
    if (overdue || waited >= handshake_time) close();
  } else if (write_pending_) {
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
  if (phase_ == Phase::relaying) relay();
  if (downloading_ && phase_ != Phase::relaying && all_sent()) reset_on_close(false);
  // The next request waits until the last response is out, so a client that does not read costs no memory.
  while (phase_ == Phase::reading && all_sent()) {
    if (input_.empty() || !parse()) {
      if (input_ended_) close();
      break;
    }
    flush();
  }
  if (phase_ == Phase::leaving && all_sent() && tls_) {
    tls_->end(wire_);
    flush();
  }
  if (phase_ == Phase::leaving && all_sent()) {
    boost::system::error_code ignored;
    socket_.shutdown(Socket::shutdown_send, ignored);
    enter(Phase::lingering);
  }
  if (input_ended_ && in_call()) receipt_.hang_up();
  if (input_ended_ && phase_ == Phase::relaying) outbox_->hang_up();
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
  if (size > 0) receive({buffer_.data(), size});
  advance();
}

void Connection::receive(std::string_view bytes) {
  if (!tls_) {
    input_.append(bytes);
  } else if (!tls_->greeted() && !Tls::is_greeting(bytes)) {
    tls_.reset();
    refuse(
        Response::refusal(Status::bad_request, "This port speaks HTTPS; the URL must start with https://"));
  } else if (const Tls::Input input = tls_->decrypt(bytes, input_, wire_); input == Tls::Input::broken) {
    flush();  // The alert that says why.
    close();
  } else {
    input_ended_ = input == Tls::Input::ended;
  }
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
      serve(/*may_wait=*/true);
      break;
  }
  return true;
}

void Connection::serve(bool may_wait) {
  const Request& request = parser_.request();
  framing_ = {request.http_1_1, request.keep_alive, request.method == "HEAD"};
  response_headers_ = cors_headers(request, site_.options);
  try {
    if (!ends_.origin || request.host != host_) note_host(request.host);
    Routed routed = route(request, site_, ends_, may_wait);
    if (auto* message = std::get_if<McpRequest>(&routed)) {
      call(request, std::move(*message));
    } else if (auto* response = std::get_if<Response>(&routed)) {
      respond(std::move(*response));
    } else if (auto* other = std::get_if<RouteCall>(&routed)) {
      hand_over(std::move(*other));
    } else {
      phase_ = Phase::awaiting;
      return site_.options.authenticator->after_keys(new_bell());
    }
  } catch (const std::exception& error) {
    log::error(fmt::format("An HTTP request failed: {}", error.what()));
    if (phase_ == Phase::relaying) {
      outbox_->abort();
    } else {
      refuse(Response::refusal(Status::internal_error, "Internal error; the server's log has the cause"));
    }
  }
  parser_.next();
}

/// The origin goes into headers and links, so the socket's own address stands in for a Host that is no host.
void Connection::note_host(const std::string& host) {
  const auto fits = [](unsigned char c) {
    return std::isalnum(c) || std::string_view(".-_:[]").find(static_cast<char>(c)) != std::string_view::npos;
  };
  std::string named = host_ = host;
  if (host.empty() || !std::ranges::all_of(host, fits)) {
    const auto own = socket_.local_endpoint();
    named = authority(own.address().to_string(), own.port());
  }
  ends_.origin = std::make_shared<const std::string>(fmt::format("{}://{}", site_.scheme(), named));
}

std::function<void()> Connection::new_bell() {
  silence_bell();
  bell_ = std::make_shared<Bell>(*this);
  return [bell = bell_] { bell->ring(); };
}

void Connection::silence_bell() {
  if (bell_) std::exchange(bell_, nullptr)->silence();
}

void Connection::hand_over(RouteCall routed) {
  outbox_ = std::make_shared<Outbox>(new_bell());
  phase_ = Phase::relaying;
  routed.route->handle(std::move(routed.request), Outbox::responder_for(outbox_));
}

/// Takes more from the route only when the client has had the last, which is what holds a fast writer back.
void Connection::relay() {
  if (outbox_->broken() || (downloading_ && input_ended_)) {
    reset_on_close(true);
    return close();
  }
  if (!all_sent()) return;
  Outbox::Parcel parcel = outbox_->take();
  parcel.headers += response_headers_;
  if (parcel.head == Outbox::Parcel::Head::whole) {
    write_response(output_, parcel.status, parcel.headers, std::move(parcel.body), framing_);
  } else {
    if (parcel.head == Outbox::Parcel::Head::streamed) {
      framing_.keep_alive = framing_.keep_alive && framing_.http_1_1;
      reset_on_close(true);
      begin_stream(output_, parcel.headers, framing_);
    }
    write_stream(output_, std::move(parcel.body), framing_);
    if (parcel.last) end_stream(output_, framing_);
  }
  if (parcel.last) {
    outbox_.reset();
    end_response();
  }
  flush();
}

/// An orderly close could pass for the end of a download. The kernel sees to this even if the process is
/// killed.
void Connection::reset_on_close(bool reset) {
  downloading_ = reset;
  boost::system::error_code ignored;
  socket_.set_option(Socket::linger(reset, 0), ignored);
}

void Connection::call(const Request& request, McpRequest routed) {
  call_ = std::move(routed);
  authorization_ = request.authorization;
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
    begin_events(output_, response_headers_, framing_);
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
  if (!as_events) return respond({status_of(ending), {}, std::move(response)});
  send_event(std::move(response));
  end_stream(output_, framing_);
  end_response();
}

void Connection::respond(Response response) {
  response.headers += response_headers_;
  write_response(output_, std::move(response), framing_);
  end_response();
}

void Connection::refuse(Response response) {
  framing_ = {};
  respond(std::move(response));
}

void Connection::end_response() {
  response_headers_.clear();
  enter(framing_.keep_alive ? Phase::reading : Phase::leaving);
}

void Connection::flush() {
  mcp::Rope& bytes = tls_ ? wire_ : output_;
  while (!all_sent() && !write_pending_ && phase_ != Phase::closed) {
    if (tls_ && wire_.empty() && !tls_->encrypt(output_, wire_)) return close();
    std::array<boost::asio::const_buffer, 16> pieces;
    const std::size_t count = std::min(bytes.piece_count(), pieces.size());
    for (std::size_t i = 0; i < count; ++i) pieces[i] = boost::asio::buffer(bytes.piece(i));
    boost::system::error_code error;
    bytes.drop(socket_.write_some(std::span(pieces.data(), count), error));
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
