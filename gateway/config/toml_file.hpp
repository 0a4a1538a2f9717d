#pragma once

#include <filesystem>
#include <string_view>

#include "config/settings.hpp"

namespace sluice::config {

/// Reads `text`, the content of `file`, as Sluice's own settings. Throws BadSettings.
Settings parse_toml(std::string_view text, const std::filesystem::path& path);

}  // namespace sluice::config
