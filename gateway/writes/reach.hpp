#pragma once

#include <string>
#include <vector>

#include "access/view.hpp"
#include "writes/change.hpp"

// What a write does beyond the rows that it counts.
namespace sluice::writes {

/// Why a rollback may not undo the change, as a clause; empty if it does. It names no table but those of the
/// statement.
std::string why_lasting(const access::View& view, const Change& change);

/// Sentences on the cascades and triggers that it may set off, as far as the caller may know of them, and on
/// the size of a table that it drops.
std::vector<std::string> further_effects(const access::View& view, const Change& change);

}  // namespace sluice::writes
