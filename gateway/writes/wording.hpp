#pragma once

#include <cstdint>
#include <string>

namespace sluice::writes {

/// "1 row", "12 rows".
std::string rows_in_words(std::uint64_t count);

}  // namespace sluice::writes
