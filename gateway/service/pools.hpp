#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "tools/database.hpp"

namespace sluice::service {

/// Owns every pool of connections, so that one outlasts a reload that does not concern it, and so that none
/// is destroyed by its own threads. Safe from any thread.
class Pools {
 public:
  Pools(std::shared_ptr<source::Drivers> drivers, std::function<void()> on_tables_changed)
      : drivers_(std::move(drivers)), on_tables_changed_(std::move(on_tables_changed)) {}

  /// The pool that connects as those settings say. If it is new, `probing` keeps its health current.
  std::shared_ptr<tools::Connections> get(const config::SourceSettings& settings, bool probing);

  source::Drivers& drivers() const { return *drivers_; }

  /// Closes those that no settings and no call use any more. It waits for their connections to close.
  void close_unused();

  /// As Source::stop and Source::wait_until_stopped, for all.
  void stop();
  void wait_until_stopped();

 private:
  std::vector<std::shared_ptr<tools::Connections>> all();

  const std::shared_ptr<source::Drivers> drivers_;
  const std::function<void()> on_tables_changed_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<tools::Connections>> pools_;
};

}  // namespace sluice::service
