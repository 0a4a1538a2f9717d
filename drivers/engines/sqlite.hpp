#pragma once

#include <sluice/driver.h>

#include <string>

// SQLite, whatever client library reaches it.
namespace sluice::sqlite {

/// It has a row if ANALYZE has been run.
inline constexpr const char* statistics_query = "SELECT 1 FROM sqlite_schema WHERE name = 'sqlite_stat1'";

/// The query that answers `lookup`.
std::string catalog_query(const sluice_lookup& lookup, bool has_statistics);

}  // namespace sluice::sqlite
