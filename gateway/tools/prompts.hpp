#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mcp/types.hpp"

// What the gateway tells an agent in words. `prefix` starts each tool's name.
namespace sluice::tools {

std::string instructions(std::string_view prefix, bool several_sources);

std::vector<mcp::Prompt> prompt_list(bool several_sources);

/// `name` is one of `prompt_list`.
mcp::PromptResult render_prompt(std::string_view name, std::string_view prefix, std::string_view source,
                                std::string_view sql);

}  // namespace sluice::tools
