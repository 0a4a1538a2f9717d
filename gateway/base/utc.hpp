#pragma once

#include <chrono>
#include <string>

namespace sluice {

/// Appends "2025-03-09T14:07:31.250Z".
void append_utc(std::string& out, std::chrono::system_clock::time_point time);

std::string utc_text(std::chrono::system_clock::time_point time);

}  // namespace sluice
