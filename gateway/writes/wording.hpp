#pragma once

#include <string>
#include <vector>

#include "writes/transaction.hpp"

namespace sluice::writes {

/// A line for each statement with its count, and after that line its rows as CSV.
JsonText text_of(const Report& report, const std::vector<Change>& changes, bool is_preview);

std::vector<std::string> notes_of(const Report& report);

}  // namespace sluice::writes
