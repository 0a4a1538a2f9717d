#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include "config/people.hpp"

// Each reader throws BadSettings that says what it expects. None repeats the text, which may be a secret.
namespace sluice::config {

/// true, yes, on or 1, and their opposites, in any letter case.
bool parse_boolean(std::string_view text);

std::size_t parse_number(std::string_view text, std::size_t least, std::size_t most);

/// "250ms", "1.5s", "2m", "1h" or "7d": from 1 ms to `most`, which is whole days.
std::chrono::milliseconds parse_duration(std::string_view text,
                                         std::chrono::milliseconds most = std::chrono::hours(24));

/// "512", "32KiB" or "1.5 MB": from 1 byte to `most`, which is whole GiB.
std::size_t parse_size(std::string_view text, std::size_t most = std::size_t{1} << 30);

/// "20/s", "600/min" or "100/10s". Nothing and "off" mean no limit.
Rate parse_rate(std::string_view text);

/// Nothing, or an http:// or https:// URL.
std::string parse_web_url(std::string_view text);

/// That of a URL from `parse_web_url`, which is not empty.
std::string host_of(std::string_view web_url);

/// The name of a source or a tool prefix. It must fit in a tool's name and in the host of a URI.
std::string parse_name(std::string_view text);

/// The valid name that is most like `text`, or "db".
std::string name_from(std::string_view text);

}  // namespace sluice::config
