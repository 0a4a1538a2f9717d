#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "sql/grammar.hpp"
#include "sql/token.hpp"

// Which PRAGMA and SHOW statements only report, and on what.
namespace sluice::sql {

enum class PragmaKind : std::uint8_t {
  unlisted,  ///< It acts, or is unknown.
  setting,   ///< It reports if it has no argument.
  table,     ///< It reports on the table that its argument names.
  listing,   ///< It reports on tables or indexes, with or without an argument.
};

PragmaKind pragma_kind(std::string_view name);

/// That of the pragma behind a table function such as `pragma_table_info`.
PragmaKind pragma_function_kind(std::string_view name);

/// Whether the SHOW statement whose words after SHOW start `subject` prints passwords or their hashes.
bool shows_credentials(const Grammar& grammar, std::span<const Token> subject);

}  // namespace sluice::sql
