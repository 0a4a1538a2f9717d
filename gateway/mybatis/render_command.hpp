#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "config/settings.hpp"

namespace sluice::mybatis {

/// What the settings' render command prints, given these further arguments. It runs without a shell, without
/// the gateway's environment or descriptors, and in a process group that is killed when the call ends. Throws
/// Error: `external_render_failed` or `cancelled`.
std::string run_render_command(const config::WorkspaceSettings& settings, std::vector<std::string> arguments,
                               const std::stop_token& stop);

}  // namespace sluice::mybatis
