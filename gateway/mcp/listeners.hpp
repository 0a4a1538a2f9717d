#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <functional>
#include <list>
#include <mutex>

#include "mcp/types.hpp"

namespace sluice::mcp {

/// Those who watch a service's lists, on all its transports.
class Listeners {
 public:
  /// Watches one list for as long as it lives. Its destructor waits for a running callback.
  class Listener {
   public:
    Listener(Listeners& listeners, List list, std::function<void()> changed);
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    ~Listener();

   private:
    Listeners& listeners_;
    std::size_t list_;
    std::list<std::function<void()>>::iterator place_;
  };

  void announce(List list);
  bool watched(List list) const { return watched_.at(static_cast<std::size_t>(list)); }

 private:
  static constexpr std::size_t list_count = 3;

  std::mutex mutex_;
  std::array<std::list<std::function<void()>>, list_count> callbacks_;
  std::array<std::atomic<bool>, list_count> watched_{};
};

}  // namespace sluice::mcp
