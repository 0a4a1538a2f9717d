#pragma once

#include <memory>

#include "config/settings.hpp"
#include "source/clock.hpp"
#include "source/connection.hpp"
#include "source/drivers.hpp"

namespace sluice::source {

Duration connect_timeout(const config::SourceSettings& settings);

/// Finds the driver and logs in. Throws an Error that holds no password.
std::shared_ptr<Connection> log_in(const config::SourceSettings& settings, Drivers& drivers);

}  // namespace sluice::source
