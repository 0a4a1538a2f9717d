#pragma once

#include <string_view>

#include "base/text.hpp"

namespace sluice {

/// The one that every state database has, and the dialects of the engines that can be one.
inline constexpr std::string_view first_state_table = "sluice_state_migrations";
inline constexpr std::string_view state_dialects = "postgres sqlite";

/// Whether a table, index or sequence of this name belongs to the state database, now or in a later version.
/// No source may reach one, in any schema, because a source can be that very database.
inline bool is_state_table(std::string_view name) {
  constexpr std::string_view prefix = "sluice_state_";
  return equal_ignoring_case(name.substr(0, prefix.size()), prefix);
}

}  // namespace sluice
