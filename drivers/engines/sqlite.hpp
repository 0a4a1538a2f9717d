#pragma once

#include <sluice/driver.h>

#include <array>
#include <string>
#include <string_view>

// SQLite, whatever client library reaches it.
namespace sluice::sqlite {

/// It has a row if ANALYZE has been run.
inline constexpr const char* statistics_query = "SELECT 1 FROM sqlite_schema WHERE name = 'sqlite_stat1'";

/// The query that answers `lookup`.
std::string catalog_query(const sluice_lookup& lookup, bool has_statistics);

using Digits = std::array<char, 32>;

/// The fewest digits that read back equal, laid out as SQLite does, so that a real never looks like an
/// integer.
std::string_view real_text(double real, Digits& digits);

}  // namespace sluice::sqlite
