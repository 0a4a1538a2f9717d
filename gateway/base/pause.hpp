#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace sluice {

/// Sleeps that long, unless `stop` fires. False if it has.
inline bool pause(std::chrono::nanoseconds length, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, stop, length, [&] { return stop.stop_requested(); });
}

}  // namespace sluice
