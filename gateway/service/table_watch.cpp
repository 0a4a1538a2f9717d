#include "service/table_watch.hpp"

#include <algorithm>

#include "base/pause.hpp"

namespace sluice::service {
namespace {

constexpr source::Duration shortest_watch_interval = std::chrono::seconds(5);
constexpr source::Duration longest_relisting = std::chrono::seconds(10);

source::Clock::duration relist(const access::View& view) {
  const source::Time start = source::Clock::now();
  view.catalog.listing(view.lease, catalog::fresh);
  return source::Clock::now() - start;
}

}  // namespace

void TableWatch::start() {
  std::call_once(started_,
                 [this] { thread_ = std::jthread([this](const std::stop_token& stop) { watch(stop); }); });
}

void TableWatch::watch(const std::stop_token& stop) const {
  // A large catalog is read less often, so that watching takes a hundredth of one connection at most.
  for (source::Clock::duration busy{};
       pause(std::max<source::Clock::duration>(shortest_watch_interval, busy * 100), stop);) {
    busy = {};
    for (const tools::Database& database : watched_()) {
      if (!database.source().health().is_up()) continue;
      const auto took = database.start({stop}, relist, longest_relisting).get();
      if (took.index() == 0) busy += std::get<0>(took);
    }
  }
}

}  // namespace sluice::service
