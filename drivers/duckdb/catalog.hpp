#pragma once

#include <sluice/driver.h>

#include <string>

namespace sluice::duck {

/// The query that answers `lookup`.
std::string catalog_query(const sluice_lookup& lookup);

}  // namespace sluice::duck
