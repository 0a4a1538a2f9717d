#pragma once

#include <filesystem>
#include <string_view>

#include "config/settings.hpp"

namespace sluice::config {

/// Reads `text`, the content of `file`, as the settings of CData's JDBC MCP server. Throws BadSettings.
Settings parse_prp(std::string_view text, const std::filesystem::path& file);

}  // namespace sluice::config
