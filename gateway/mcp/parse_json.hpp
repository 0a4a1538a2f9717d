#pragma once

#include <cstddef>
#include <stdexcept>
#include <string_view>

#include "base/json.hpp"

namespace sluice::mcp {

inline constexpr std::size_t max_json_depth = 64;

class BadJson : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Parses JSON from a caller, and throws BadJson if it is malformed or nested deeper than max_json_depth.
/// No number is rounded: one that a 64-bit integer cannot hold, and that a double would not print back with
/// the same value, becomes a string of its text.
Json parse_json(std::string_view text);

}  // namespace sluice::mcp
