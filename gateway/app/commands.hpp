#pragma once

#include <string>

#include "app/target.hpp"

// Each command returns the program's exit status, or throws what is to be printed.
namespace sluice::app {

int serve(const Target& target);

/// Serves the sample shop, and prints the settings for MCP clients. An empty `listen` means the default.
int demo(const std::string& listen);

int stdio(const Target& target);
int call(const Target& target, const std::string& tool, const std::string& arguments);
int check(const Target& target);

/// Without an id, it lists the writes that wait.
int approve(const Target& target, const std::string& id, bool reject);

int key(const std::string& name);
int drivers(const config::ServerSettings& settings);

}  // namespace sluice::app
