#include "http/server.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/asio/basic_waitable_timer.hpp>
#include <boost/asio/post.hpp>
#include <deque>
#include <list>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "base/address.hpp"
#include "base/log.hpp"
#include "http/connection.hpp"

namespace sluice::http {
namespace {

using boost::asio::ip::tcp;
using Acceptor = boost::asio::basic_socket_acceptor<tcp, Executor>;
using Timer = boost::asio::basic_waitable_timer<Clock, boost::asio::wait_traits<Clock>, Executor>;

constexpr int accepts_in_a_row = 64;
constexpr std::chrono::milliseconds accept_pause{50};

/// Of a name's addresses an IPv4 one is preferred, since every client can reach that.
Acceptor listen_on(const Executor& executor, const Options& options) {
  const std::string_view host = without_brackets(options.host);
  try {
    const auto found = boost::asio::ip::basic_resolver<tcp, Executor>(executor).resolve(
        host, std::to_string(options.port), tcp::resolver::numeric_service);
    const auto v4 = std::find_if(found.begin(), found.end(),
                                 [](const auto& entry) { return entry.endpoint().address().is_v4(); });
    return {executor, (v4 == found.end() ? found.begin() : v4)->endpoint()};
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error(
        fmt::format("Cannot listen on {}: {}", authority(host, options.port), error.code().message()));
  }
}

}  // namespace

/// One thread's share of the connections.
class Loop {
 public:
  explicit Loop(Site& site) : site_(site) { tick(); }

  Executor executor() { return io_.get_executor(); }

  /// Safe from any thread.
  void adopt(Socket socket) {
    boost::asio::post(io_, [this, adopted = std::move(socket)]() mutable {
      const auto place = connections_.emplace(connections_.end());
      const auto connection = std::make_shared<Connection>(std::move(adopted), site_,
                                                           [this, place] { connections_.erase(place); });
      *place = connection;
      connection->start();
    });
  }

  void run() { io_.run(); }
  void stop() { io_.stop(); }

  /// Once run() has returned.
  void close_connections() {
    for (const auto& connection : snapshot()) connection->close();
  }

 private:
  /// A connection that closes takes itself off the list.
  std::vector<std::shared_ptr<Connection>> snapshot() const {
    return {connections_.begin(), connections_.end()};
  }

  void tick() {
    const auto now = Clock::now();
    for (const auto& connection : snapshot()) connection->tick(now);
    timer_.expires_after(std::clamp<Clock::duration>(site_.options.idle_timeout / 4,
                                                     std::chrono::milliseconds(1), std::chrono::seconds(1)));
    timer_.async_wait([this](const boost::system::error_code&) { tick(); });
  }

  Site& site_;
  // With a concurrency hint of 1, what this thread posts could be overtaken by what a worker posts later.
  boost::asio::io_context io_;
  Timer timer_{io_};
  std::list<std::shared_ptr<Connection>> connections_;
};

class Server::State {
 public:
  State(mcp::Service& service, Options options, std::function<Readiness()> readiness)
      : site_{std::move(options), std::move(readiness), mcp::Endpoint(service)} {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  /// No reply may be posted to a loop that is gone, even if run() threw.
  ~State() { close_all(); }

  std::string_view scheme() const { return site_.scheme(); }

  const tcp::endpoint& address() const { return address_; }

  void run() {
    acceptor_.non_blocking(true);
    accept();
    tick_endpoint();
    {
      std::vector<std::jthread> threads;
      for (std::size_t i = 1; i < loops_.size(); ++i) threads.emplace_back([this, i] { loops_[i].run(); });
      loops_.front().run();
    }
    acceptor_.close();
    close_all();
    site_.gate.tick(Clock::time_point::max());
  }

  void stop() {
    for (Loop& loop : loops_) loop.stop();
  }

 private:
  void close_all() {
    site_.endpoint.cancel_all();
    for (Loop& loop : loops_) loop.close_connections();
  }

  static std::deque<Loop> make_loops(Site& site) {
    std::deque<Loop> loops;
    for (unsigned i = 0; i < std::max(site.options.threads, 1U); ++i) loops.emplace_back(site);
    return loops;
  }

  /// Unlike async_accept, this leaves no socket of one loop in the queue of another when they stop.
  void accept() {
    acceptor_.async_wait(Acceptor::wait_read, [this](const boost::system::error_code&) {
      boost::system::error_code error;
      for (int i = 0; i < accepts_in_a_row && !error; ++i) {
        Loop& loop = loops_[accepted_ % loops_.size()];
        Socket socket(loop.executor());
        if (acceptor_.accept(socket, error)) break;
        ++accepted_;
        loop.adopt(std::move(socket));
      }
      if (!error || error == boost::asio::error::would_block) return accept();
      pause_accepting(error);
    });
  }

  /// Out of descriptors, trying again at once would spin. The clients wait in the kernel's queue meanwhile.
  void pause_accepting(const boost::system::error_code& error) {
    if (const auto now = Clock::now(); now >= next_warning_) {
      log::warning(fmt::format("Cannot accept connections for now: {}", error.message()));
      next_warning_ = now + std::chrono::minutes(1);
    }
    accept_timer_.expires_after(accept_pause);
    accept_timer_.async_wait([this](const boost::system::error_code&) { accept(); });
  }

  void tick_endpoint() {
    site_.endpoint.tick();
    site_.gate.tick(Clock::now());
    endpoint_timer_.expires_after(mcp::Endpoint::tick_period);
    endpoint_timer_.async_wait([this](const boost::system::error_code&) { tick_endpoint(); });
  }

  Site site_;
  std::deque<Loop> loops_ = make_loops(site_);
  Acceptor acceptor_ = listen_on(loops_.front().executor(), site_.options);
  tcp::endpoint address_ = acceptor_.local_endpoint();
  Timer accept_timer_{loops_.front().executor()};
  Timer endpoint_timer_{loops_.front().executor()};
  std::size_t accepted_ = 0;
  Clock::time_point next_warning_;
};

Server::Server(mcp::Service& service, Options options, std::function<Readiness()> readiness)
    : state_(std::make_unique<State>(service, std::move(options), std::move(readiness))) {}

Server::~Server() = default;

std::uint16_t Server::port() const {
  return state_->address().port();
}

std::string Server::url() const {
  const auto address = state_->address().address();
  const std::string host = !address.is_unspecified() ? address.to_string()
                           : address.is_v4()         ? "127.0.0.1"
                                                     : "::1";
  return fmt::format("{}://{}/mcp", state_->scheme(), authority(host, port()));
}

void Server::run() {
  state_->run();
}

void Server::stop() {
  state_->stop();
}

}  // namespace sluice::http
