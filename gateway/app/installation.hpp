#pragma once

#include <filesystem>
#include <memory>

#include "config/settings.hpp"
#include "source/drivers.hpp"

// The files that come with the program. They are found from its own place, built or installed.
namespace sluice::app {

/// The bundled ones, and then those of `driver_dirs`.
std::shared_ptr<source::Drivers> drivers_for(const config::ServerSettings& settings);

std::filesystem::path demo_database();

}  // namespace sluice::app
