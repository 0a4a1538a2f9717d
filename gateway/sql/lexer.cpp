#include "sql/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "sql/scanner.hpp"
#include "sql/unreadable.hpp"

namespace sluice::sql {
namespace {

constexpr TokenKind punctuation(char c) {
  switch (c) {
    case ',':
      return TokenKind::comma;
    case '(':
      return TokenKind::open;
    case ')':
      return TokenKind::close;
    case ';':
      return TokenKind::semicolon;
    case '{':
      return TokenKind::open_brace;
    case '}':
      return TokenKind::close_brace;
    default:
      return TokenKind::end;
  }
}

bool is_hex_digit(char c) {
  return std::isxdigit(static_cast<unsigned char>(c)) != 0;
}

/// Whether the parenthesis at `open`, whose content is already paired, holds a query.
bool holds_query(const Grammar& grammar, const std::vector<Token>& tokens, Index open) {
  static constexpr KeywordSet after_query("except fetch for intersect limit offset order union");
  const Token& first = tokens[open + 1];
  if (first.opens_query) {
    const Token& next = tokens[first.partner + 1];
    return next.kind == TokenKind::close || after_query.has(next.keyword);
  }
  if (first.keyword == "values"_kw) {
    return tokens[open + 2].kind == TokenKind::open || tokens[open + 2].keyword == "row"_kw;
  }
  return first.keyword == "select"_kw || first.keyword == "with"_kw || first.keyword == "table"_kw ||
         grammar.query_starts.has(first.keyword);
}

/// While a parenthesis is open, its `partner` links it to the one around it.
void pair_parentheses(Statement& statement) {
  std::vector<Token>& tokens = statement.tokens;
  Index open = no_index;
  for (Index i = 0; i < tokens.size(); ++i) {
    if (tokens[i].kind == TokenKind::open) {
      tokens[i].partner = std::exchange(open, i);
    } else if (tokens[i].kind == TokenKind::close) {
      if (open == no_index) refuse_text(statement, tokens[i].span, "this ) closes nothing");
      tokens[open].opens_query = holds_query(statement.syntax.dialect->grammar, tokens, open);
      open = std::exchange(tokens[open].partner, i);
    }
  }
  if (open != no_index) refuse_text(statement, tokens[open].span, "this ( is never closed");
}

/// Servers disagree on where broken characters end, and most stop reading at a NUL.
void check_characters(const Statement& statement) {
  const std::string_view source = statement.source;
  const bool nul_in_strings = statement.syntax.dialect->grammar.lexicon.nul_in_strings;
  auto token = statement.tokens.begin();
  for (std::uint32_t at = 0; at < source.size(); ++at) {
    if (static_cast<signed char>(source[at]) > 0) continue;
    if (source[at] == '\0') {
      while (token != statement.tokens.end() && token->span.end <= at) ++token;
      const bool in_string =
          token != statement.tokens.end() && token->span.begin < at && token->kind == TokenKind::string;
      if (!nul_in_strings || !in_string) refuse_text(statement, {at, at}, "it holds a NUL character");
    } else {
      const std::size_t length = utf8::character_length(source.substr(at));
      if (length == 0) refuse_text(statement, {at, at}, "it is not valid UTF-8");
      at += static_cast<std::uint32_t>(length - 1);
    }
  }
}

/// DuckDB would split a word at one of these, and may change a quoted name or a dollar quote's tag.
void refuse_unicode_spaces(const Statement& statement) {
  constexpr std::string_view spaces =
      "\u00a0 \u2000 \u2001 \u2002 \u2003 \u2004 \u2005 \u2006 \u2007 \u2008 \u2009 "
      "\u200a \u200b \u202f \u205f \u2060 \u3000 \ufeff";
  for (const Token& token : statement.tokens) {
    const std::string_view text = statement.text(token.span);
    if (token.kind == TokenKind::string && text[0] != '$') continue;
    if (std::none_of(text.begin(), text.end(), [](char c) { return (c & 0x80) != 0; })) continue;
    for_each_word(spaces, [&](std::string_view space) {
      if (text.find(space) != std::string_view::npos) {
        refuse_text(statement, token.span, "it holds a no-break or other Unicode space; write a plain one");
      }
    });
  }
}

}  // namespace

void refuse_text(const Statement& statement, Span place, std::string_view problem) {
  throw Unreadable(fmt::format("The statement cannot be read at {}: {}. Correct it and try again.",
                               statement.position(place), problem),
                   place, std::string(problem));
}

void tokenize(Statement& statement, std::string_view sql, bool question_marks_are_parameters) {
  if (sql.size() > max_sql_bytes) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("The SQL has {} bytes and the limit is {}. Send a shorter statement.", sql.size(),
                            max_sql_bytes));
  }
  statement.storage.resize(2 * sql.size());
  std::copy(sql.begin(), sql.end(), statement.storage.begin());
  statement.source = {statement.storage.data(), sql.size()};
  const auto size = static_cast<std::uint32_t>(sql.size());
  statement.span = {sql.starts_with(byte_order_mark) ? 3U : 0U, size};

  std::vector<Token>& tokens = statement.tokens;
  tokens.reserve(std::min<std::size_t>(size / 3 + 8, 4096));
  const bool numbered = statement.syntax.dialect->numbered_parameters;
  Scanner(statement, statement.span, tokens, !numbered || question_marks_are_parameters).run();
  const auto is_numbered = [](const Token& t) { return t.kind == TokenKind::placeholder && t.value != "?"; };
  if (numbered && question_marks_are_parameters && std::any_of(tokens.begin(), tokens.end(), is_numbered)) {
    tokens.clear();
    Scanner(statement, statement.span, tokens, false).run();
  }
  check_characters(statement);
  if (statement.syntax.dialect->grammar.lexicon.unicode_spaces) refuse_unicode_spaces(statement);
  pair_parentheses(statement);
  tokens.push_back({.span = {size, size}, .value = {}});
}

void Scanner::fail(std::string_view problem) const {
  refuse_text(statement_, {begin_, at_}, problem);
}

void Scanner::run() {
  for (skip_blanks(); !done(); skip_blanks()) {
    begin_ = at_;
    token();
  }
  if (in_versioned_comment_) fail("a versioned comment is never closed");
}

void Scanner::token() {
  const char c = peek();
  const Syntax& syntax = statement_.syntax;
  if (starts_name(c)) {
    if ((peek(1) != '\'' && peek(1) != '&') || !prefixed_quote()) word();
    return;
  }
  if (const TokenKind kind = punctuation(c); kind != TokenKind::end) {
    if (c == ';' && in_versioned_comment_) fail("a versioned comment holds a semicolon");
    ++at_;
    add(kind);
    return;
  }
  if (is_digit(c)) return number();
  switch (c) {
    case '.':
      return dot();
    case '\'':
      return string(syntax.backslash_escapes);
    case '"':
      if (lexicon_.double_quoted_strings && !syntax.ansi_quotes) return string(syntax.backslash_escapes);
      return quoted_name();
    case '`':
      return lexicon_.backtick_names ? quoted_name() : symbol();
    case '[':
      if (lexicon_.bracket_names ||
          ((lexicon_.double_quoted_strings || lexicon_.cautious) && syntax.bracket_quotes)) {
        return quoted_name();
      }
      if (lexicon_.cautious) return doubtful_name();
      [[fallthrough]];
    case ']':
      ++at_;
      add(c == '[' ? TokenKind::open_bracket : TokenKind::close_bracket);
      return;
    case '$':
      return dollar();
    case '?':
      if (!question_marks_ ||
          (lexicon_.custom_operators && (peek(1) == '|' || peek(1) == '&') && peek(2) != peek(1))) {
        return symbol();
      }
      ++at_;
      if (lexicon_.named_parameters) skip_while(is_digit);
      add(TokenKind::placeholder);
      return;
    case '@':
      if (lexicon_.variables) return variable();
      [[fallthrough]];
    case ':':
      return lexicon_.named_parameters ? named_parameter() : symbol();
    default:
      return symbol();
  }
}

void Scanner::word() {
  skip_while(continues_name);
  const bool after_dot = !tokens_.empty() && tokens_.back().kind == TokenKind::dot;
  const bool before_dot = lexicon_.loose_names && peek() == '.' && continues_name(peek(1));
  Token& token = add(TokenKind::word);
  if (!after_dot && !before_dot) token.keyword = find_keyword(token.value);
  if (lexicon_.cautious && peek() == '\'' && token.value.size() <= 2 && token.keyword == Keyword::none) {
    fail("engines read a string with this prefix in different ways");
  }
  if (const Folding folding = folding_of(statement_.syntax); folding != Folding::none) {
    char* const room = name_room(statement_, begin_);
    std::transform(token.value.begin(), token.value.end(), room, [=](char c) {
      return folding == Folding::bare_names_to_upper ? to_upper(c) : to_lower(c);
    });
    token.value = {room, token.value.size()};
  }
  if (token.value.size() > lexicon_.longest_name)
    token.value = utf8::prefix(token.value, lexicon_.longest_name);
  if (before_dot) {
    begin_ = at_++;
    add(TokenKind::dot);
  }
}

void Scanner::dot() {
  if (is_digit(peek(1))) return number();
  ++at_;
  add(TokenKind::dot);
}

void Scanner::number() {
  const bool loose = lexicon_.loose_names;
  const bool touches_dot =
      !tokens_.empty() && tokens_.back().kind == TokenKind::dot && tokens_.back().span.end == at_;
  if (loose && touches_dot && peek() != '.') return word();
  const auto digit = [loose](char c) { return is_digit(c) || (c == '_' && !loose); };
  const char radix = peek() != '0' ? '\0' : loose ? peek(1) : to_lower(peek(1));
  bool whole = true;
  if (radix == 'x' && is_hex_digit(peek(2))) {
    at_ += 2;
    skip_while([&digit](char c) { return is_hex_digit(c) || digit(c); });
  } else if ((radix == 'b' || (radix == 'o' && !loose)) && is_digit(peek(2))) {
    at_ += 2;
    skip_while(digit);
  } else {
    skip_while(digit);
    if (peek() == '.') {
      whole = false;
      ++at_;
      skip_while(digit);
    }
    if (to_lower(peek()) == 'e') {
      const std::uint32_t digits_at = peek(1) == '+' || peek(1) == '-' ? 2 : 1;
      if (is_digit(peek(digits_at))) {
        whole = false;
        at_ += digits_at;
        skip_while(digit);
      } else if (!whole) {
        // MySQL drops `1.e` from the statement without a word.
        fail("a number's exponent has no digits");
      }
    }
  }
  if (continues_name(peek())) {
    if (!loose) fail("a number runs into a name");
    if (whole) return word();
  }
  add(TokenKind::number);
}

void Scanner::dollar() {
  if (lexicon_.loose_names) return word();
  if (lexicon_.named_parameters) return named_parameter();
  ++at_;
  if (is_digit(peek())) {
    skip_while(is_digit);
    if (continues_name(peek())) fail("a parameter runs into a name");
    add(TokenKind::placeholder);
    return;
  }
  skip_while([](char c) { return c != '$' && continues_name(c); });
  if (!lexicon_.dollar_quotes || peek() != '$') fail("$ starts neither a parameter nor a string here");
  ++at_;
  dollar_quote(text_.substr(begin_, at_ - begin_));
}

void Scanner::variable() {
  const bool system = peek(1) == '@';
  at_ += system ? 2 : 1;
  const std::uint32_t name = at_;
  skip_while([](char c) { return c == '.' || continues_name(c); });
  const char c = peek();
  if ((at_ == name || (system && text_[at_ - 1] == '.')) && (c == '`' || c == '\'' || c == '"')) {
    const Syntax& syntax = statement_.syntax;
    const bool is_string = c == '\'' || (c == '"' && !syntax.ansi_quotes);
    skip_quoted(is_string && syntax.backslash_escapes, true);
  }
  if (at_ == name) fail("a variable has no name");
  add(TokenKind::variable);
}

void Scanner::named_parameter() {
  ++at_;
  skip_while(continues_name);
  if (looking_at("::") || (at_ == begin_ + 1 && peek() == ':'))
    fail("this engine has no :: operator; use CAST");
  if (at_ == begin_ + 1) fail("a parameter has no name");
  // SQLite takes all up to the next ), quotes included, for a part of the name.
  if (peek() == '(') fail("a parameter's name runs into (");
  add(TokenKind::placeholder);
}

void Scanner::symbol() {
  if (peek() == ':') {
    const bool pair = peek(1) == ':' || peek(1) == '=';
    at_ += pair ? 2 : 1;
    add(pair ? TokenKind::symbol : TokenKind::colon);
    return;
  }
  if (lexicon_.custom_operators) {
    custom_operator();
  } else {
    static constexpr std::array<std::string_view, 26> longest_first{
        "<=>", "->>", "<=", ">=", "<>", "!=", "==", "<<", ">>", "||", "&&", "->", "=>",
        "=",   "*",   "<",  ">",  "+",  "-",  "/",  "%",  "&",  "|",  "^",  "~",  "!"};
    const auto found = std::find_if(longest_first.begin(), longest_first.end(),
                                    [this](std::string_view s) { return s[0] == peek() && looking_at(s); });
    if (found != longest_first.end()) at_ += static_cast<std::uint32_t>(found->size());
  }
  if (at_ == begin_) fail(peek() == '\0' ? "it holds a NUL character" : "this character has no meaning here");
  add(at_ == begin_ + 1 && text_[begin_] == '*' ? TokenKind::star : TokenKind::symbol);
}

void Scanner::custom_operator() {
  constexpr std::string_view usual = "=<>*+-/";
  constexpr std::string_view unusual = "~!@#%^&|`?";
  bool all_usual = true;
  for (; !looking_at("--") && !looking_at("/*"); ++at_) {
    if (peek() == '?' && question_marks_ && at_ != begin_ && text_.substr(begin_, at_ - begin_) != "@") break;
    if (usual.find(peek()) == std::string_view::npos) {
      if (unusual.find(peek()) == std::string_view::npos) break;
      all_usual = false;
    }
    if (at_ - begin_ == lexicon_.longest_name) fail("an operator is too long");
  }
  // So that `a=-1` compares with a negative number.
  while (all_usual && at_ > begin_ + 1 && (text_[at_ - 1] == '+' || text_[at_ - 1] == '-')) --at_;
}

}  // namespace sluice::sql
