#pragma once

#include <optional>
#include <string>

#include "trial.hpp"

namespace sluice::kit {

std::string usage();

/// Empty if help was asked for. Throws std::invalid_argument, with a message that repeats no argument: any
/// of them could be a password in the wrong place.
std::optional<Options> parse_options(int count, char** arguments);

}  // namespace sluice::kit
