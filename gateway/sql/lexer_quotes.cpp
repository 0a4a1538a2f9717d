#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "sql/lexer.hpp"
#include "sql/scanner.hpp"

namespace sluice::sql {
namespace {

char* put_utf8(char* out, std::uint32_t code) {
  constexpr std::array<std::uint32_t, 4> lead{0x00, 0xC0, 0xE0, 0xF0};
  const std::size_t more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  *out++ = static_cast<char>(lead[more] | code >> (6 * more));
  for (std::size_t i = more; i-- > 0;) *out++ = static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
  return out;
}

/// Takes `XXXX` or `+XXXXXX` from the front of `rest`. 0 stands for a fault.
std::uint32_t take_code_point(std::string_view& rest) {
  const std::size_t digits = rest.starts_with('+') ? 6 : 4;
  if (digits == 6) rest.remove_prefix(1);
  std::uint32_t code = 0;
  if (rest.size() < digits) return 0;
  if (std::from_chars(rest.data(), rest.data() + digits, code, 16).ptr != rest.data() + digits) return 0;
  rest.remove_prefix(digits);
  return code;
}

}  // namespace

std::string_view unquote(Statement& statement, Span span) {
  const std::string_view quoted = statement.text(span);
  const bool fold = folding_of(statement.syntax) == Folding::all_names;
  char* const room = name_room(statement, span.begin);
  char* out = room;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    *out++ = fold ? to_lower(quoted[i]) : quoted[i];
    if (quoted[i] == quoted.back()) ++i;
  }
  return {room, static_cast<std::size_t>(out - room)};
}

void Scanner::skip_quoted(bool backslashes, bool doubling) {
  const char quote = peek() == '[' ? ']' : peek();
  for (++at_; !done(); ++at_) {
    if (text_[at_] == quote) {
      ++at_;
      if (!doubling || peek() != quote) return;
    } else if (backslashes && text_[at_] == '\\') {
      ++at_;
    }
  }
  fail("this quote is never closed");
}

bool Scanner::prefixed_quote() {
  const char prefix = to_lower(peek());
  if (peek(1) == '&') {
    if (prefix != 'u' || !lexicon_.escape_strings || (peek(2) != '\'' && peek(2) != '"')) return false;
    at_ += 2;
    if (peek() == '"') {
      unicode_name();
      return true;
    }
    string_body(false, true);
    unicode_escape_character();
  } else if (prefix == 'x' || (prefix == 'b' && !lexicon_.named_parameters)) {
    ++at_;
    string_body(false, false);
  } else if (prefix == 'n' && !lexicon_.named_parameters) {
    ++at_;
    string_body(statement_.syntax.backslash_escapes, true);
  } else if (prefix == 'e' && lexicon_.escape_strings) {
    ++at_;
    string_body(true, true);
  } else {
    return false;
  }
  add(TokenKind::string);
  return true;
}

void Scanner::string(bool backslashes) {
  string_body(backslashes, true);
  add(TokenKind::string);
}

void Scanner::string_body(bool backslashes, bool doubling) {
  do {
    skip_quoted(backslashes, doubling);
  } while (lexicon_.escape_strings && string_goes_on());
  // If no quote follows, an engine with backslash escapes finds the string never closed.
  const std::size_t escape = lexicon_.cautious && !backslashes
                                 ? text_.substr(begin_, at_ - begin_).find("\\'")
                                 : std::string_view::npos;
  if (escape != std::string_view::npos && text_.find('\'', begin_ + escape + 2) != std::string_view::npos) {
    fail("engines disagree on whether a backslash escapes a quote; pass this string as a parameter");
  }
}

/// In PostgreSQL a quote after a line break continues the string, under the rules of its first part.
bool Scanner::string_goes_on() {
  const std::uint32_t end = at_;
  bool new_line = false;
  while (is_space(peek()) || looking_at("--")) {
    if (peek() == '-') {
      skip_line_comment();
    } else {
      new_line = new_line || peek() == '\n' || peek() == '\r';
      ++at_;
    }
  }
  if (new_line && peek() == '\'') return true;
  at_ = end;
  return false;
}

void Scanner::quoted_name() {
  skip_quoted(false, peek() != '[' || !lexicon_.bracket_names);
  add(TokenKind::quoted_name).value = utf8::prefix(unquote(statement_, {begin_, at_}), lexicon_.longest_name);
}

/// In square brackets. Some engines take what stands there for code, so it must do nothing as code.
void Scanner::doubtful_name() {
  quoted_name();
  const std::string name = to_lower(tokens_.back().value);
  const auto holds = [&name](std::string_view part) { return name.find(part) != std::string::npos; };
  const bool plain = std::all_of(name.begin(), name.end(), [](char c) {
    return (continues_name(c) && c != '$') || c == ' ' || c == '-' || c == '.' || c == '%';
  });
  if (!plain || holds("--") || holds("nextval") || (holds("next ") && holds(" for "))) {
    fail("engines read this name in different ways; put it in double quotes");
  }
}

/// Takes the UESCAPE clause, if one follows.
char Scanner::unicode_escape_character() {
  constexpr std::string_view clause = "uescape";
  const std::uint32_t begin = begin_;
  const std::uint32_t end = at_;
  char escape = '\\';
  skip_blanks();
  if (equal_ignoring_case(text_.substr(at_, clause.size()), clause) && !continues_name(peek(clause.size()))) {
    at_ += clause.size();
    skip_blanks();
    escape = peek(1);
    const bool escapes_quote = escape == '\\' && statement_.syntax.backslash_escapes;
    if (peek() != '\'' || escape == '\'' || escapes_quote || peek(2) != '\'' || peek(3) == '\'') {
      fail("UESCAPE takes one character in plain quotes");
    }
    at_ += 3;
    if (string_goes_on()) fail("UESCAPE takes one character in plain quotes");
  } else {
    at_ = end;
  }
  begin_ = begin;
  return escape;
}

void Scanner::unicode_name() {
  const std::uint32_t quote = at_;
  skip_quoted(false, true);
  std::string_view rest = unquote(statement_, {quote, at_});
  const char escape = unicode_escape_character();
  // The name is decoded where it lies: it never grows.
  char* const room = name_room(statement_, quote);
  char* out = room;
  const auto take = [&rest](char c) {
    const bool found = rest.starts_with(c);
    if (found) rest.remove_prefix(1);
    return found;
  };
  while (!rest.empty()) {
    if (!take(escape) || rest.starts_with(escape)) {
      *out++ = rest.front();
      rest.remove_prefix(1);
      continue;
    }
    std::uint32_t code = take_code_point(rest);
    if (code >> 10 == 0xD800 >> 10 && take(escape)) {
      const std::uint32_t low = take_code_point(rest);
      code = low >> 10 == 0xDC00 >> 10 ? 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF)) : 0;
    }
    if (code == 0 || code > 0x10FFFF || code >> 11 == 0xD800 >> 11) fail("a Unicode escape is not valid");
    out = put_utf8(out, code);
  }
  add(TokenKind::quoted_name).value =
      utf8::prefix({room, static_cast<std::size_t>(out - room)}, lexicon_.longest_name);
}

void Scanner::dollar_quote(std::string_view tag) {
  // A tag has `$` only at its ends, so each character is compared at most twice.
  for (std::size_t next = text_.find('$', at_); next != std::string_view::npos;) {
    const std::size_t begin = next;
    next = text_.find('$', begin + 1);
    if (next != std::string_view::npos && text_.substr(begin, next + 1 - begin) == tag) {
      at_ = static_cast<std::uint32_t>(next + 1);
      add(TokenKind::string);
      return;
    }
  }
  fail("this dollar quote is never closed");
}

}  // namespace sluice::sql
