#pragma once

#include <cstddef>
#include <stop_token>

namespace sluice::source {

/// Tells apart those who share a pool. The gateway's own work is that of party 0.
using Party = std::size_t;

/// Whoever waits for some work.
struct Asker {
  std::stop_token stop{};
  Party party = 0;
};

}  // namespace sluice::source
