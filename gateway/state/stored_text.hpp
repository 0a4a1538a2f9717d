#pragma once

#include <cstddef>
#include <string>

#include "state/entry.hpp"

// Texts as the state database takes them.
namespace sluice::state {

/// The most that is kept of a statement where it is searched, and of a write's statement, values or plan.
inline constexpr std::size_t most_sql_bytes = std::size_t{32} << 10;
inline constexpr std::size_t most_write_bytes = std::size_t{8} << 20;

/// No stored text holds this character, so it can stand between them.
inline constexpr char text_separator = '\x01';

/// Spells NUL, the separator and bytes that are not UTF-8 as `\xNN`. A text that is longer than `most` is
/// cut, and ends in a mark that says so.
void make_storable(std::string& text, std::size_t most);

/// For a caller's, a tool's or a source's name, or a path.
std::string storable_name(std::string name);

/// A plan that has lost a password, or is too long, can no longer be run by accident.
void make_plan_storable(std::string& plan, const sql::Syntax& syntax);

/// Takes passwords out, and makes each text storable.
void clean(Entry& entry, std::size_t most_sql);

}  // namespace sluice::state
