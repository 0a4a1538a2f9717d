#pragma once

#include <sched.h>

#include <chrono>

namespace sluice {

/// The calling thread, and those that it starts, keep their share of the processor but no longer displace the
/// thread that wakes them. That one then hands over all that it has, and on busy cores a call takes a third
/// fewer switches.
inline void prefer_throughput() {
  const sched_param no_priority{};
  if (sched_getscheduler(0) == SCHED_OTHER) sched_setscheduler(0, SCHED_BATCH, &no_priority);
}

/// Lets other threads run between the steps of a burst of work. Else the I/O thread can wait behind it for a
/// whole time slice while another core stands idle. It does so only for a while, so the work cannot starve.
class Courtesy {
 public:
  explicit Courtesy(std::chrono::milliseconds length) : until_(std::chrono::steady_clock::now() + length) {}

  void give_way() const {
    if (std::chrono::steady_clock::now() < until_) sched_yield();
  }

 private:
  std::chrono::steady_clock::time_point until_;
};

}  // namespace sluice
