#pragma once

#include <string>
#include <vector>

#include "writes/transaction.hpp"

// Why a write must wait for a person, by the source's `confirm`. Each reason is a clause: "it changes the
// schema".
namespace sluice::writes {

/// What the statements themselves show.
std::vector<std::string> reasons_to_hold(const access::View& view, const std::vector<Change>& changes);

/// What their count shows; empty if nothing.
std::string reason_to_hold(const config::SourceSettings& settings, const Report& report);

}  // namespace sluice::writes
