#include "base/errands.hpp"

#include <thread>

#include "base/error.hpp"
#include "base/scheduling.hpp"

namespace sluice {

void Errands::start(std::size_t party, std::function<void()> work) {
  const auto busy = [] {
    return Error(ErrorCode::busy, "Too many calls are in progress. Retry in 1 second.");
  };
  {
    const std::lock_guard lock(mutex_);
    if (running_ == most || running_by_party_[party] == most_for_one_party) throw busy();
    ++running_;
    ++running_by_party_[party];
  }
  try {
    std::thread([this, party, work = std::move(work)]() mutable {
      prefer_throughput();
      work();
      work = nullptr;
      leave(party);
    }).detach();
  } catch (const std::system_error&) {
    leave(party);
    throw busy();
  }
}

void Errands::leave(std::size_t party) {
  const std::lock_guard lock(mutex_);
  if (--running_by_party_[party] == 0) running_by_party_.erase(party);
  if (--running_ == 0) left_.notify_all();
}

void Errands::wait() {
  std::unique_lock lock(mutex_);
  left_.wait(lock, [&] { return running_ == 0; });
}

}  // namespace sluice
