#pragma once

#include <condition_variable>
#include <mutex>

#include "source/clock.hpp"

namespace sluice::source {

/// Wakes one thread at the earliest of the times that others ask for. Calls have ever later deadlines, so
/// nearly all of them ask without waking it.
class Alarm {
 public:
  void ring_by(Time time) {
    const std::lock_guard lock(mutex_);
    if (time >= due_) return;
    due_ = time;
    moved_.notify_one();
  }

  /// Returns when it rings. All earlier requests are then forgotten.
  void wait() {
    std::unique_lock lock(mutex_);
    while (Clock::now() < due_) moved_.wait_until(lock, Time(due_));
    due_ = never;
  }

 private:
  std::mutex mutex_;
  std::condition_variable moved_;
  Time due_ = never;
};

}  // namespace sluice::source
