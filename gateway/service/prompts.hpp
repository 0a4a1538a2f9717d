#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mcp/types.hpp"
#include "service/rights.hpp"

// What the gateway tells an agent in words. `prefix` starts each tool's name.
namespace sluice::service {

std::string instructions(const config::Settings& settings, std::string_view prefix);

/// Those whose tools the caller may use.
std::vector<mcp::Prompt> prompt_list(const Rights& rights);

/// `name` is one of `prompt_list`.
mcp::PromptResult render_prompt(std::string_view name, std::string_view prefix, std::string_view source,
                                std::string_view sql);

}  // namespace sluice::service
