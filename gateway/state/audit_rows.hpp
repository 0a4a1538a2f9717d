#pragma once

#include <span>

#include "base/scheduling.hpp"
#include "state/database.hpp"
#include "state/entry.hpp"

// The statements that change the audit table. They take entries that are clean.
namespace sluice::state {

/// Gives each entry a row, or completes the one that it has.
void store_entries(Queries& queries, const Engine& engine, std::span<const Entry> entries,
                   const Courtesy& courtesy);

/// Returns the row's id.
std::int64_t store_write(Queries& queries, const Entry& entry);

/// Removes some of what is too old or too much, in a short time. Returns whether more is to go.
bool prune(Queries& queries, const Engine& engine, const config::AuditSettings& settings);

}  // namespace sluice::state
