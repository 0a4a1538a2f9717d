#pragma once

#include <functional>
#include <mutex>
#include <thread>

#include "tools/database.hpp"

namespace sluice::service {

/// Lists tables again now and then, so that their catalogs notice a change.
class TableWatch {
 public:
  /// `watched` gives the databases whose changes anyone waits for.
  explicit TableWatch(std::function<tools::Databases()> watched) : watched_(std::move(watched)) {}

  /// Only the first call has an effect.
  void start();

 private:
  void watch(const std::stop_token& stop) const;

  const std::function<tools::Databases()> watched_;
  std::once_flag started_;
  std::jthread thread_;
};

}  // namespace sluice::service
