#pragma once

#include <cstdint>
#include <vector>

#include "sql/statement.hpp"

namespace sluice::sql {

/// What a parameter stands against, as far as the text shows.
enum class Expectation : std::uint8_t {
  none,     ///< Text, or something that the engine converts the parameter for.
  number,   ///< A row count or, where the engine does not convert, something that can only be a number.
  unknown,  ///< Something computed, of which the engine will not convert it to the type.
};

/// One for each parameter, by its number less one. SQLite converts text for a column, but `count(*) > '5'` is
/// false whatever the count, and `substr(day, 1, 4) = 2024` whatever the day.
std::vector<Expectation> expectations_of(const Statement& statement);

}  // namespace sluice::sql
