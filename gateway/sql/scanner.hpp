#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "sql/grammar.hpp"
#include "sql/statement.hpp"

namespace sluice::sql {

constexpr bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}

constexpr bool starts_name(char c) {
  return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || (c & 0x80) != 0;
}

inline bool continues_name(char c) {
  static constexpr auto table = [] {
    std::array<bool, 256> result{};
    for (std::size_t i = 0; i < result.size(); ++i) {
      result[i] = starts_name(static_cast<char>(i)) || is_digit(static_cast<char>(i)) || i == '$';
    }
    return result;
  }();
  return table[static_cast<unsigned char>(c)];
}

/// The lexer's state: it splits a range of a statement's source into tokens. lexer.cpp has words, numbers and
/// symbols, lexer_quotes.cpp all that is quoted, and lexer_comments.cpp all that lies between tokens.
class Scanner {
 public:
  Scanner(Statement& statement, Span range, std::vector<Token>& tokens, bool question_marks)
      : statement_(statement),
        lexicon_(statement.syntax.dialect->grammar.lexicon),
        text_(statement.source.substr(0, range.end)),
        tokens_(tokens),
        at_(range.begin),
        question_marks_(question_marks) {}

  void run();

 private:
  void token();
  void word();
  void number();
  void dot();
  void dollar();
  void variable();
  void named_parameter();
  void symbol();
  void custom_operator();

  bool prefixed_quote();
  void string(bool backslashes);
  void string_body(bool backslashes, bool doubling);
  bool string_goes_on();
  void skip_quoted(bool backslashes, bool doubling);
  void quoted_name();
  void doubtful_name();
  void unicode_name();
  char unicode_escape_character();
  void dollar_quote(std::string_view tag);

  void skip_blanks();
  bool at_line_comment() const;
  void skip_line_comment();
  void block_comment();
  void versioned_comment(bool mariadb_only);
  std::uint32_t comment_end(bool must_be_flat) const;

  /// NUL beyond the end.
  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  bool looking_at(std::string_view text) const { return text_.substr(at_).starts_with(text); }
  bool done() const { return at_ >= text_.size(); }

  template <typename Test>
  void skip_while(Test test) {
    while (!done() && test(text_[at_])) ++at_;
  }

  /// Adds the token that runs from `begin_` to here.
  Token& add(TokenKind kind) {
    return tokens_.emplace_back(
        Token{.kind = kind, .span = {begin_, at_}, .value = {text_.data() + begin_, at_ - begin_}});
  }

  [[noreturn]] void fail(std::string_view problem) const;

  Statement& statement_;
  const Lexicon& lexicon_;
  std::string_view text_;
  std::vector<Token>& tokens_;
  std::uint32_t at_;
  std::uint32_t begin_ = 0;
  bool question_marks_;
  bool in_versioned_comment_ = false;
};

/// Where the name of the token that starts at `offset` is kept if it differs from the source. No name is
/// longer than its token, so the second half of the storage has room for them all.
inline char* name_room(Statement& statement, std::uint32_t offset) {
  return statement.storage.data() + statement.source.size() + offset;
}

}  // namespace sluice::sql
