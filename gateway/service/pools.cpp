#include "service/pools.hpp"

#include <algorithm>
#include <tuple>

namespace sluice::service {
namespace {

/// The settings that a Source reads. The others are read at each call.
auto connecting(const config::SourceSettings& s) {
  return std::tie(s.name, s.url, s.user, s.password, s.password_file, s.base_dir, s.read_only, s.pool_size,
                  s.queue_size, s.timeout, s.driver_path, s.driver_class, s.data_dirs);
}

}  // namespace

std::shared_ptr<tools::Connections> Pools::get(const config::SourceSettings& settings, bool probing) {
  const std::lock_guard lock(mutex_);
  for (const auto& pool : pools_) {
    if (connecting(pool->source.settings()) == connecting(settings)) return pool;
  }
  return pools_.emplace_back(
      std::make_shared<tools::Connections>(settings, drivers_, probing, on_tables_changed_));
}

void Pools::close_unused() {
  std::vector<std::shared_ptr<tools::Connections>> unused;
  {
    const std::lock_guard lock(mutex_);
    const auto rest =
        std::partition(pools_.begin(), pools_.end(), [](const auto& pool) { return pool.use_count() > 1; });
    std::move(rest, pools_.end(), std::back_inserter(unused));
    pools_.erase(rest, pools_.end());
  }
  for (const auto& pool : unused) pool->source.stop();
}

std::vector<std::shared_ptr<tools::Connections>> Pools::all() {
  const std::lock_guard lock(mutex_);
  return pools_;
}

void Pools::stop() {
  for (const auto& pool : all()) pool->source.stop();
}

void Pools::wait_until_stopped() {
  for (const auto& pool : all()) pool->source.wait_until_stopped();
}

}  // namespace sluice::service
