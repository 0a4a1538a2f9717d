#include "service/rate_limits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace sluice::service {

void RateLimits::admit(const std::string& caller, const config::Rate& rate, source::Time now) {
  const std::lock_guard lock(mutex_);
  if (refilled_.size() >= size_to_prune_at_) {
    std::erase_if(refilled_, [&](const auto& entry) { return entry.second <= now; });
    size_to_prune_at_ = std::max(size_to_prune_at_, 2 * refilled_.size());
  }
  source::Time& refilled = refilled_[caller];
  const auto one_call = source::Clock::duration(rate.period) / static_cast<std::int64_t>(rate.calls);
  // The upper bound lets a reload that shortens the period take effect at once.
  const source::Time after = std::clamp<source::Time>(refilled, now, now + rate.period) + one_call;
  if (const auto wait = after - (now + rate.period); wait > wait.zero()) {
    refilled = after - one_call;
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(wait).count();
    throw Error(ErrorCode::busy, fmt::format("The rate limit of {} calls in {:g} s is used up. Retry in {}.",
                                             rate.calls, std::chrono::duration<double>(rate.period).count(),
                                             counted(static_cast<std::uint64_t>(seconds), "second")));
  }
  refilled = after;
}

}  // namespace sluice::service
