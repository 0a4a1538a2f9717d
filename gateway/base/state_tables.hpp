#pragma once

#include <string_view>

#include "base/text.hpp"

namespace sluice {

/// Whether a table, index or sequence of this name belongs to the state database, now or in a later version.
/// No source may reach one, in any schema, because a source can be that very database.
inline bool is_state_table(std::string_view name) {
  constexpr std::string_view prefix = "sluice_state_";
  return equal_ignoring_case(name.substr(0, prefix.size()), prefix);
}

}  // namespace sluice
