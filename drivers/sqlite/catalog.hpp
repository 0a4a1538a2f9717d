#pragma once

#include <sluice/driver.h>

#include <string>

namespace sluice::sqlite {

/// The query that answers `lookup`, with its names as parameters. `has_statistics`: ANALYZE has been run.
std::string catalog_query(const sluice_lookup& lookup, bool has_statistics);

}  // namespace sluice::sqlite
