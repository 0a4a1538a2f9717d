#pragma once

#include <sluice/driver.h>

#include <string>

namespace sluice::postgres {

/// The query that answers `lookup`. It takes the schema and `name_array(lookup)` as parameters.
std::string catalog_query(const sluice_lookup& lookup);

std::string name_array(const sluice_lookup& lookup);

}  // namespace sluice::postgres
