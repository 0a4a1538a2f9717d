#include "base/log.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <filesystem>
#include <iterator>
#include <mutex>
#include <system_error>
#include <utility>

#include "base/utc.hpp"

namespace sluice::log {
namespace {

std::string log_line(std::string_view level, std::string_view message) {
  std::string line = fmt::format("{} {} ", utc_text(std::chrono::system_clock::now()), level);
  for (const char c : message) {
    if (static_cast<unsigned char>(c) < 0x20 || c == 0x7f) {
      fmt::format_to(std::back_inserter(line), "\\x{:02x}", static_cast<int>(c));
    } else {
      line += c;
    }
  }
  return line + '\n';
}

class Outlet {
 public:
  std::atomic<bool> only_errors = false;
  std::atomic<bool> delayed = false;

  void redirect(int descriptor) { descriptor_ = descriptor; }

  void add(std::string_view lines) {
    const std::lock_guard lock(mutex_);
    if (kept_.size() < most_kept) {
      kept_ += lines;
    } else {
      lost_ += std::ranges::count(lines, '\n');
    }
    drain();
  }

  bool flush(std::chrono::milliseconds limit) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point deadline = Clock::now() + limit;
    for (bool waited = false;; waited = true) {
      std::unique_lock lock(mutex_);
      const bool progressed = drain();
      if (kept_.empty()) return true;
      lock.unlock();
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
      if ((waited && !progressed) || left.count() <= 0 || !is_ready(left)) return false;
    }
  }

 private:
  static constexpr std::size_t most_kept = std::size_t{8} << 20;

  bool is_ready(std::chrono::milliseconds patience = {}) const {
    pollfd wish{descriptor_, POLLOUT, 0};
    return poll(&wish, 1, static_cast<int>(patience.count())) == 1;
  }

  /// A pipe that is ready takes PIPE_BUF bytes at once, and never mixes them with another process's. Returns
  /// whether anything was written.
  bool drain() {
    const std::size_t before = written_;
    while (written_ < kept_.size() && !delayed && is_ready()) {
      std::string_view piece = std::string_view(kept_).substr(written_, PIPE_BUF);
      if (const std::size_t end = piece.rfind('\n'); end != std::string_view::npos)
        piece = piece.substr(0, end + 1);
      const ssize_t count = write(descriptor_, piece.data(), piece.size());
      if (count <= 0) break;
      written_ += static_cast<std::size_t>(count);
    }
    if (written_ == before) return false;
    if (written_ >= kept_.size() / 4) kept_.erase(0, std::exchange(written_, 0));
    if (lost_ > 0 && kept_.size() < most_kept) {
      kept_ += log_line("error", fmt::format("{} lines were lost, because the log was not read or was full",
                                             std::exchange(lost_, 0)));
    }
    return true;
  }

  std::atomic<int> descriptor_ = STDERR_FILENO;
  std::mutex mutex_;
  std::string kept_;
  std::size_t written_ = 0;  ///< Of `kept_`.
  std::ptrdiff_t lost_ = 0;
};

Outlet& outlet() {
  static Outlet instance;
  return instance;
}

}  // namespace

void write_to(const std::string& path) {
  std::error_code shows_in_open;
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), shows_in_open);
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), "cannot open the log " + path);
  outlet().redirect(descriptor);
}

void only_errors() {
  outlet().only_errors = true;
}

Delay::Delay() {
  outlet().delayed = true;
}

Delay::~Delay() {
  outlet().delayed = false;
  outlet().add({});
}

void info(std::string_view message) {
  if (!outlet().only_errors) lines(log_line("info", message));
}

void warning(std::string_view message) {
  if (!outlet().only_errors) lines(log_line("warning", message));
}

void error(std::string_view message) {
  lines(log_line("error", message));
}

void lines(std::string_view text) {
  outlet().add(text);
}

bool flush(std::chrono::milliseconds limit) {
  return outlet().flush(limit);
}

}  // namespace sluice::log
