#pragma once

#include <stop_token>

#include "mcp/service.hpp"

namespace sluice::mcp {

/// Serves one client on standard input and output, until input ends, output is closed or `stop` fires. When
/// input ends, calls in flight have a second to finish before they are cancelled.
///
/// From here on, whatever else the process prints to standard output goes to standard error.
void serve_stdio(Service& service, Caller caller, const std::stop_token& stop = {});

}  // namespace sluice::mcp
