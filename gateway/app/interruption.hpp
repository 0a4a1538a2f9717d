#pragma once

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <stop_token>
#include <thread>

namespace sluice::app {

/// Turns SIGINT and SIGTERM into a stop request, so that statements are cancelled in their servers before the
/// program ends. Make it before any other thread.
class Interruption {
 public:
  enum class Hangup { stops, reloads };

  explicit Interruption(Hangup hangup) {
    sigemptyset(&signals_);
    for (const int signal : {SIGINT, SIGTERM}) sigaddset(&signals_, signal);
    const bool under_nohup = std::signal(SIGHUP, SIG_DFL) == SIG_IGN;
    if (under_nohup && hangup == Hangup::stops) {
      std::signal(SIGHUP, SIG_IGN);
    } else {
      sigaddset(&signals_, SIGHUP);
    }
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
    waiter_ = std::jthread([this, hangup] {
      int signal = 0;
      while (sigwait(&signals_, &signal) == 0 && signal == SIGHUP && hangup == Hangup::reloads)
        reload_ = true;
      source_.request_stop();
    });
  }
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption() { pthread_kill(waiter_.native_handle(), SIGINT); }

  std::stop_token token() const { return source_.get_token(); }

  /// Whether SIGHUP has come since the last call.
  bool take_reload() { return reload_.exchange(false); }

 private:
  sigset_t signals_{};
  std::stop_source source_;
  std::atomic<bool> reload_ = false;
  std::jthread waiter_;
};

}  // namespace sluice::app
