#pragma once

#include <sluice/driver.h>

#include <string>

namespace sluice::mysql {

/// The query that answers `lookup`. A database is a schema.
std::string catalog_query(const sluice_lookup& lookup);

}  // namespace sluice::mysql
