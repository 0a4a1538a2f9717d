#pragma once

#include <memory>
#include <string_view>

#include "base/json.hpp"
#include "mcp/call.hpp"

namespace sluice::mcp {

/// Starts the method, which ends the call now or later. It may take from `params`, and never throws.
void run_method(const std::shared_ptr<Call>& call, std::string_view name, Json& params);

/// Reads a client's response to a form. Anything but an acceptance counts as a refusal.
Answer answer_from(const Json* result);

/// Makes the call carry a session's notifications of every list.
void watch_all_lists(Call& call);

}  // namespace sluice::mcp
