#pragma once

#include <memory>
#include <stop_token>

#include "tools/outlet.hpp"

namespace sluice::app {

/// Streams an export to standard output, until `stop` fires. A terminal on standard error shows the progress.
std::shared_ptr<tools::Outlet> standard_output_outlet(std::stop_token stop);

/// Writes an export to a file in the state folder, until `stop` fires, and answers with its path.
std::shared_ptr<tools::Outlet> file_outlet(std::stop_token stop);

}  // namespace sluice::app
