#pragma once

#include <sluice/driver.h>

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

// SQLite, whatever client library reaches it.
namespace sluice::sqlite {

/// Runs a query and returns its rows, with NULL as the empty string, or throws sdk::Failure.
using Ask = std::function<std::vector<std::vector<std::string>>(const std::string&)>;

/// The query that answers `lookup`.
std::string catalog_query(const sluice_lookup& lookup, const Ask& ask);

/// Brings a connection's copy of the schema up to date. Every statement does that but EXPLAIN.
inline constexpr const char* read_schema = "SELECT 1 FROM sqlite_schema LIMIT 0";

inline constexpr const char* explain = "EXPLAIN QUERY PLAN";

using Digits = std::array<char, 32>;

/// The fewest digits that read back equal, laid out as SQLite does, so that a real never looks like an
/// integer.
std::string_view real_text(double real, Digits& digits);

}  // namespace sluice::sqlite
