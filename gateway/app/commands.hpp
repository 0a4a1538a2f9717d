#pragma once

#include <string>

#include "config/settings.hpp"

// Each command returns the program's exit status, or throws what is to be printed.
namespace sluice::app {

int serve(const config::Settings& settings);

/// Serves the sample shop, and prints the settings for MCP clients. An empty `listen` means the default.
int demo(const std::string& listen);

int stdio(const config::Settings& settings);
int call(const config::Settings& settings, const std::string& tool, const std::string& arguments);
int check(const config::Settings& settings);
int drivers(const config::ServerSettings& settings);

}  // namespace sluice::app
