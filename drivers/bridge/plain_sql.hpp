// A vendor's library reads SQL with a lexer of its own, to split statements, find `?` and rewrite `{...}`.
// Where that lexer and the server's disagree on the end of a string or a comment, the server would run what
// the guard never read. So a statement is first respelled in forms that every lexer reads alike.
#pragma once

#include <sluice/driver.hpp>
#include <string>

namespace sluice::bridge {

struct PlainSql {
  std::string text;  ///< One statement with balanced parentheses. It can be followed by more on its line.
  std::string verb;  ///< Its first word, in lower case.
  bool has_question_mark = false;  ///< Outside strings, names and comments.
};

/// These two write each parameter into the text, as a constant that the engine takes as it would the
/// parameter.
PlainSql plain_postgres(const sluice_request& request, bool backslash_escapes);
PlainSql plain_sqlite(const sluice_request& request);

/// For an unknown engine. It leaves the placeholders, and refuses forms that only some engines have.
PlainSql plain_standard(std::string_view sql, bool bracket_quotes);

/// A constant that means the same whatever standard_conforming_strings is.
std::string postgres_string(std::string_view text);

}  // namespace sluice::bridge
