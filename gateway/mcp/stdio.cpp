#include "mcp/stdio.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <optional>
#include <system_error>
#include <utility>

#include "mcp/endpoint.hpp"
#include "mcp/lines.hpp"

namespace sluice::mcp {
namespace {

constexpr std::size_t max_line = std::size_t{4} << 20;
/// While this much output waits for the client to read it, no more input is taken.
constexpr std::size_t max_backlog = std::size_t{64} << 20;
constexpr std::chrono::seconds closing_grace{1};
/// How long a client that has ended its input may leave output unread.
constexpr std::chrono::seconds reading_grace{3};

class Descriptor {
 public:
  Descriptor(int number, const char* purpose) : number_(number) {
    if (number < 0) throw std::system_error(errno, std::generic_category(), purpose);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  int number() const { return number_; }

 private:
  int number_;
};

bool can_retry(int error) {
  return error == EAGAIN || error == EINTR;
}

/// The real standard output, kept for the protocol alone. Writes to it do not block, so a client that is slow
/// to read can still cancel.
class ProtocolOutput {
 public:
  ProtocolOutput() {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::signal(SIGPIPE, SIG_IGN);
    // A terminal's flags are shared with the shell.
    if (!isatty(number())) fcntl(number(), F_SETFL, flags_ | O_NONBLOCK);
  }
  ProtocolOutput(const ProtocolOutput&) = delete;
  ProtocolOutput& operator=(const ProtocolOutput&) = delete;
  ~ProtocolOutput() { fcntl(number(), F_SETFL, flags_); }

  int number() const { return descriptor_.number(); }

  /// Writes as much as is taken at once. False if the output is closed.
  bool write(Rope& bytes) const {
    while (!bytes.empty()) {
      std::array<iovec, 64> pieces{};
      const std::size_t count = std::min(bytes.piece_count(), pieces.size());
      for (std::size_t i = 0; i < count; ++i) {
        pieces[i] = {const_cast<char*>(bytes.piece(i).data()), bytes.piece(i).size()};
      }
      const ssize_t written = writev(number(), pieces.data(), static_cast<int>(count));
      if (written < 0) return can_retry(errno);
      bytes.drop(written);
    }
    return true;
  }

 private:
  Descriptor descriptor_{fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "standard output"};
  int flags_ = fcntl(number(), F_GETFL);
};

/// The one channel that all messages share: lines from any thread, for the serving thread to collect.
class Mailbox final : public Channel {
 public:
  explicit Mailbox(Caller caller)
      : session_{.scope = "stdio", .caller = std::make_shared<const Caller>(std::move(caller))} {}

  const Session& session() const { return session_; }

  void begin_session(const Session& session) override {
    session_.revision = session.revision;
    session_.shows_forms = session.shows_forms;
  }

  void send(Rope message) override {
    if (message.empty()) return;
    const std::lock_guard lock(mutex_);
    if (lines_.empty()) ring();
    lines_.splice(std::move(message));
    lines_.append("\n");
  }

  void finish(Ending, Rope response) override { send(std::move(response)); }

  /// Readable while there is something to collect.
  int bell() const { return bell_.number(); }
  void ring() const { eventfd_write(bell(), 1); }

  Rope collect() {
    const std::lock_guard lock(mutex_);
    eventfd_t rings = 0;
    eventfd_read(bell(), &rings);
    return std::exchange(lines_, {});
  }

 private:
  Session session_;
  Descriptor bell_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "eventfd"};
  std::mutex mutex_;
  Rope lines_;
};

/// One thread waits on input, output and replies together. It uses poll, since epoll refuses regular files.
class StdioServer {
 public:
  StdioServer(Service& service, Caller caller)
      : mailbox_(std::make_shared<Mailbox>(std::move(caller))), endpoint_(service) {}

  void run(const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { mailbox_->ring(); });
    while (!stop.stop_requested()) {
      const auto now = Clock::now();
      if (now >= next_tick_) {
        endpoint_.tick(now);
        next_tick_ = now + Endpoint::tick_period;
      }
      const bool over = closing_at_ && (now >= *closing_at_ || !endpoint_.busy());
      if (over) endpoint_.cancel_all();
      unwritten_.splice(mailbox_->collect());
      const std::size_t backlog = unwritten_.size();
      if (!output_.write(unwritten_) || (over && unwritten_.empty())) return;
      if (!over || unwritten_.size() < backlog) last_progress_ = now;
      if (now - last_progress_ > reading_grace) return;
      // The bell may have been silenced just after a stop rang it.
      if (!stop.stop_requested() && !wait()) return;
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// Sleeps until there is something to do, and takes what input there is. False if the output is closed.
  bool wait() {
    const bool reading = !closing_at_ && unwritten_.size() < max_backlog;
    std::array<pollfd, 3> watched = {{
        {reading ? STDIN_FILENO : -1, POLLIN, 0},
        {output_.number(), static_cast<short>(unwritten_.empty() ? 0 : POLLOUT), 0},
        {mailbox_->bell(), POLLIN, 0},
    }};
    poll(watched.data(), watched.size(), static_cast<int>(Endpoint::tick_period.count()));
    if (watched[0].revents != 0) read_input();
    return (watched[1].revents & (POLLERR | POLLHUP)) == 0;
  }

  void read_input() {
    const ssize_t size = read(STDIN_FILENO, buffer_.data(), buffer_.size());
    if (size > 0) {
      lines_.feed({buffer_.data(), static_cast<std::size_t>(size)});
    } else if (size == 0 || !can_retry(errno)) {
      lines_.end();
      closing_at_ = Clock::now() + closing_grace;
    }
  }

  void refuse_long_line() {
    const RpcError error(RpcCode::invalid_request, fmt::format("A message is limited to {} bytes", max_line));
    mailbox_->send(error_response({}, error, mailbox_->session().revision));
  }

  ProtocolOutput output_;
  std::shared_ptr<Mailbox> mailbox_;
  Endpoint endpoint_;
  Lines lines_{
      max_line,
      [this](std::string_view line) { endpoint_.receive(line, mailbox_->session(), nullptr, mailbox_); },
      [this] { refuse_long_line(); }};
  std::vector<char> buffer_ = std::vector<char>(std::size_t{64} << 10);
  Rope unwritten_;
  Clock::time_point next_tick_, last_progress_ = Clock::now();
  std::optional<Clock::time_point> closing_at_;  ///< Set when input ends.
};

}  // namespace

void serve_stdio(Service& service, Caller caller, const std::stop_token& stop) {
  StdioServer(service, std::move(caller)).run(stop);
}

}  // namespace sluice::mcp
