#pragma once

#include <cstddef>
#include <string_view>

#include "sql/statement.hpp"

namespace sluice::sql {

/// Copies `sql` into the statement and fills its `tokens`, `dormant` and `hints`, by its `syntax`. Throws as
/// `parse` does; `tokens` then holds those before the fault, without the final `end`.
void tokenize(Statement& statement, std::string_view sql, bool question_marks_are_parameters);

/// The name that the quoted text at `span` spells, kept in the statement's storage.
std::string_view unquote(Statement& statement, Span span);

/// Throws the Error for text that cannot be read with certainty.
[[noreturn]] void refuse_text(const Statement& statement, Span place, std::string_view problem);

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

}  // namespace sluice::sql
