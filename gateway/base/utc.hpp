#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace sluice {

/// Appends "2025-03-09T14:07:31.250Z".
void append_utc(std::string& out, std::chrono::system_clock::time_point time);

std::string utc_text(std::chrono::system_clock::time_point time);

/// From its first moment up to, but without, `end`.
struct Period {
  std::chrono::sys_time<std::chrono::microseconds> begin, end;
};

/// Reads an ISO 8601 date, which stands for its whole day, or a time, which stands for its whole minute,
/// second or last digit. A space may replace the T. Without an offset it is in UTC.
std::optional<Period> parse_period(std::string_view text);

}  // namespace sluice
