#pragma once

// Headers include this file; only sources include <nlohmann/json.hpp>, which is slow to compile.
#include <nlohmann/json_fwd.hpp>

namespace sluice {

using Json = nlohmann::json;

}  // namespace sluice
