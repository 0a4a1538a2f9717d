#pragma once

#include <string_view>

#include "config/settings.hpp"

namespace sluice::config {

/// Whether `url` is a JDBC URL for PostgreSQL, MySQL, MariaDB or SQLite.
bool has_native_driver(std::string_view url);

/// Gives the source its URL. One that `has_native_driver` is translated first: its login moves to the fields
/// that are still empty, and the Java driver is forgotten. Throws BadSettings rather than drop an option that
/// may affect security.
void set_native_url(SourceSettings& source, std::string_view url);

}  // namespace sluice::config
