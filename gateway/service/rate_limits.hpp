#pragma once

#include <mutex>
#include <string>
#include <unordered_map>

#include "config/people.hpp"
#include "source/clock.hpp"

namespace sluice::service {

/// Each caller's allowance of calls, which refills evenly. A refused call uses none. Safe from any thread.
class RateLimits {
 public:
  /// Throws Error `busy`, which says when to retry.
  void admit(const std::string& caller, const config::Rate& rate, source::Time now);

 private:
  std::mutex mutex_;
  /// When each allowance is whole again.
  std::unordered_map<std::string, source::Time> refilled_;
  std::size_t size_to_prune_at_ = 1024;
};

}  // namespace sluice::service
