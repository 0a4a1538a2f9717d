#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

// What SQLite tells only in the text of a CREATE statement. The engine has accepted that text, so these need
// not check it.
namespace sluice::sqlite {

std::string_view query_of_view(std::string_view create);

/// "INSERT", "UPDATE" or "DELETE".
std::string_view event_of_trigger(std::string_view create);

/// Whether a table has ON CONFLICT REPLACE or IGNORE, by which a write removes or skips rows as a trigger
/// might.
bool resolves_conflicts(std::string_view create);

/// The name and expression of each generated column of a table.
std::vector<std::pair<std::string, std::string_view>> formulas_of(std::string_view create);

struct IndexText {
  std::vector<std::string_view> parts;  ///< Without ASC or DESC.
  std::string_view condition;
};

IndexText text_of_index(std::string_view create);

struct VirtualTable {
  std::string module;   ///< In lower case.
  std::string content;  ///< The table whose text a full-text module takes, if there is one.
};

VirtualTable virtual_table(std::string_view create);

}  // namespace sluice::sqlite
