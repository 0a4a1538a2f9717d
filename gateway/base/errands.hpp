#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <map>
#include <mutex>

namespace sluice {

/// Work that may block, each piece on a thread of its own, so that none waits behind another's.
class Errands {
 public:
  static constexpr std::size_t most_for_one_party = 128;
  static constexpr std::size_t most = 1024;

  Errands() = default;
  Errands(const Errands&) = delete;
  Errands& operator=(const Errands&) = delete;
  ~Errands() { wait(); }

  /// `work` must not throw. Throws Error `busy` at either limit.
  void start(std::size_t party, std::function<void()> work);

  /// Until none is running.
  void wait();

 private:
  void leave(std::size_t party);

  std::mutex mutex_;
  std::condition_variable left_;
  std::map<std::size_t, std::size_t> running_by_party_;
  std::size_t running_ = 0;
};

}  // namespace sluice
