#pragma once

#include <string>
#include <string_view>

#include "sql/dialect.hpp"

// Values written into SQL. Each result is one operand, which the server reads as exactly that value, and
// which the engine's command-line client passes on unchanged.
namespace sluice::sql {

/// `'it''s'`. Where the dialect has a way, control characters are escaped, so that the literal is one line.
/// Throws Error (`invalid_argument`) for a NUL or invalid UTF-8 that the dialect cannot write as text.
std::string string_literal(const Syntax& syntax, std::string_view text);

/// `X'00ff'`, or the dialect's like of it.
std::string binary_literal(const Syntax& syntax, std::string_view bytes);

std::string_view boolean_literal(const Syntax& syntax, bool value);

/// Whether `text` can be written bare: a decimal number with an optional minus, fraction and exponent.
/// After a `-`, a negative one needs a space before it.
bool is_number_literal(std::string_view text);

/// `text` made safe to follow `-- `: line breaks, other control characters and invalid bytes are spelled out,
/// as `\n` or `\x00`. It is not safe inside `/* */`.
std::string comment_text(std::string_view text);

/// One item inside the braces of an array's text.
std::string array_item(std::string_view text);

}  // namespace sluice::sql
