#pragma once

#include <chrono>

namespace sluice::source {

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Duration = std::chrono::milliseconds;

inline constexpr Time never = Time::max();

}  // namespace sluice::source
