#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "config/faults.hpp"

namespace sluice::config {

struct Property {
  std::string key;
  std::string value;
  std::size_t line = 0;
};

/// Reads decoded text as java.util.Properties does, keeping repeated keys in their order.
std::vector<Property> parse_properties(std::string_view text, Faults& faults);

}  // namespace sluice::config
