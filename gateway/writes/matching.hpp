#pragma once

#include <cstdint>
#include <optional>

#include "writes/stored_rows.hpp"

// What a write is about to touch, learnt by reading.
namespace sluice::writes {

/// Counting stops here, and the number is then not known.
inline constexpr std::uint64_t most_rows_counted = 1'000'000;

/// The rows that an UPDATE or DELETE matches, an INSERT brings or a TRUNCATE removes. With a join it may be
/// too high. Nothing if it cannot be told.
std::optional<std::uint64_t> count_beforehand(const access::View& view, const Change& change);

/// The number of rows in an INSERT that lists them.
std::optional<std::uint64_t> listed_rows(const Change& change);

/// A few of those rows. `shape` is that of the target.
std::optional<StoredRows> sample_beforehand(const access::View& view, const Change& change,
                                            const access::VisibleShape& shape);

bool truncates(const Change& change);

}  // namespace sluice::writes
