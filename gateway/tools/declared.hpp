#pragma once

#include <vector>

#include "config/settings.hpp"
#include "source/drivers.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {

/// The tools of [tools.NAME], which refer to `settings`. Throws BadSettings with every fault.
std::vector<Tool> declared_tools(const config::Settings& settings, source::Drivers& drivers);

/// What would make it fail on that database, a sentence or two each.
std::vector<std::string> mistakes_in(const config::DeclaredTool& tool, const access::View& view);

}  // namespace sluice::tools
