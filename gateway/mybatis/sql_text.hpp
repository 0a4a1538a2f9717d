#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sql/dialect.hpp"

// SQL with placeholders, read as a JDBC driver reads it: unlike the parser, this refuses no text.
namespace sluice::mybatis {

struct Stretch {
  enum class Kind : std::uint8_t { code, quoted, line_comment, block_comment };

  Kind kind;
  std::string_view text;
};

/// Takes the first stretch off `sql`, which must not be empty. What is never closed goes on to the end.
Stretch take_stretch(std::string_view& sql, const sql::Syntax& syntax);

/// Keeps the literal from joining its neighbours, as in `--1`. `next` is the code that will follow.
void append_literal(std::string& sql, std::string_view literal, std::string_view next);

/// Puts a statement together without its template's indentation: a run of white space becomes one space, or a
/// line break if it held one and a clause follows.
class SqlWriter {
 public:
  /// If `snug`, no space is left inside parentheses or before a comma.
  explicit SqlWriter(bool snug) : snug_(snug) {}

  void reserve(std::size_t bytes) { out_.reserve(bytes); }
  void code(std::string_view text);
  void verbatim(std::string_view text);
  void literal(std::string_view text, std::string_view next);

  /// Without a final semicolon.
  std::string finish();

 private:
  void separate(std::string_view next);

  std::string out_;
  bool snug_;
  char gap_ = 0;
};

/// Whether it is a word that starts a clause or a condition.
bool starts_clause(std::string_view word);

}  // namespace sluice::mybatis
