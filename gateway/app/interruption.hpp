#pragma once

#include <pthread.h>

#include <csignal>
#include <stop_token>
#include <thread>

namespace sluice::app {

/// Turns SIGINT, SIGTERM and SIGHUP into a stop request, so that statements are cancelled in their servers
/// before the program ends. Make it before any other thread.
class Interruption {
 public:
  Interruption() {
    sigemptyset(&signals_);
    for (const int signal : {SIGINT, SIGTERM}) sigaddset(&signals_, signal);
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaddset(&signals_, SIGHUP);  // Unless under nohup.
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
    waiter_ = std::jthread([this] {
      int signal = 0;
      sigwait(&signals_, &signal);
      source_.request_stop();
    });
  }
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption() { pthread_kill(waiter_.native_handle(), SIGINT); }

  std::stop_token token() const { return source_.get_token(); }

 private:
  sigset_t signals_{};
  std::stop_source source_;
  std::jthread waiter_;
};

}  // namespace sluice::app
