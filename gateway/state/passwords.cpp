// A statement is split by the guard's own lexer, so that a quote in a comment cannot make code pass for a
// password and vanish from the record.
#include "state/passwords.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <vector>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "sql/lexer.hpp"

namespace sluice::state {
namespace {

using sql::Token;
using sql::TokenKind;

constexpr std::size_t nowhere = std::string_view::npos;

/// SQL in a string in SQL in a string.
constexpr int deepest_quoting = 3;

struct Stretch {
  std::size_t begin, end;
};
using Stretches = std::vector<Stretch>;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view other) { return equal_ignoring_case(word, other); });
}

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// "password", "MASTER_PASSWORD", "@userPwd".
bool names_a_password(std::string_view name) {
  constexpr std::array<std::string_view, 4> endings = {"password", "passwd", "passphrase", "pwd"};
  return std::ranges::any_of(endings, [&](std::string_view ending) {
    return name.size() >= ending.size() &&
           equal_ignoring_case(name.substr(name.size() - ending.size()), ending);
  });
}

/// Nearly every statement fails this test, and costs no more.
bool may_hold_a_password(std::string_view text) {
  for (std::size_t at = 0; at + 2 < text.size(); ++at) {
    const auto is_at = [&](std::string_view clue) {
      return to_lower(text[at]) == clue[0] && to_lower(text[at + 1]) == clue[1] &&
             equal_ignoring_case(text.substr(at, clue.size()), clue);
    };
    if (is_at("pass") || is_at("pwd") || is_at("identified") || is_at("://")) return true;
  }
  return false;
}

std::string with_stars(std::string_view text, Stretches stretches) {
  std::ranges::sort(stretches, {}, &Stretch::begin);
  std::string result;
  std::size_t done = 0;
  for (const auto [begin, end] : stretches) {
    if (begin >= done) result.append(text, done, begin - done).append("***");
    done = std::max(done, end);
  }
  return result.append(text, done);
}

// Logins
// --------------------------------------------------------------------------------------------------------

void find_in_urls(std::string_view text, Stretches& found) {
  for (std::size_t at = 0; (at = text.find("://", at)) != nowhere;) {
    at += 3;
    const std::string_view url = text.substr(at, text.find_first_of(" \t\r\n", at) - at);
    const std::size_t colon = url.find(':'), at_sign = url.rfind('@');
    if (at_sign != nowhere && colon < at_sign) found.push_back({at + colon + 1, at + at_sign});
    at += url.size();
  }
}

/// Where the value that starts at `at` ends. `before` is the character before its key.
std::size_t end_of_login_value(std::string_view text, std::size_t at, char before) {
  const char first = text[at];
  const bool quoted = first == '\'' || first == '"' || first == '{';
  const std::string_view ends = first == '{'                     ? "}"
                                : quoted                         ? text.substr(at, 1)
                                : before == ';'                  ? ";"
                                : before == '?' || before == '&' ? "& \t\r\n"
                                                                 : "; \t\r\n";
  for (at += quoted ? 1 : 0; at < text.size(); ++at) {
    const bool is_end = ends.find(text[at]) != nowhere;
    if (text[at] == '\\' || (quoted && is_end && text.substr(at + 1, 1) == ends)) {
      ++at;
    } else if (is_end) {
      return at + (quoted ? 1 : 0);
    }
  }
  return text.size();
}

/// In URLs and connection strings. In `code`, a value in quotes or after a space is left to the rules for
/// SQL.
void find_in_logins(std::string_view text, Stretches& found, bool code = false) {
  find_in_urls(text, found);
  for (std::size_t at = 0; (at = text.find('=', at)) != nowhere;) {
    const std::size_t key_end = text.substr(0, at).find_last_not_of(' ') + 1;
    std::size_t key = key_end;
    while (key > 0 && is_name_character(text[key - 1])) --key;
    const std::size_t value = text.find_first_not_of(' ', ++at);
    if (value == nowhere || !names_a_password(text.substr(key, key_end - key))) continue;
    if (code && (value != key_end + 1 || text[value] == '\'' || text[value] == '"')) continue;
    at = end_of_login_value(text, value, key > 0 ? text[key - 1] : ' ');
    if (at > value) found.push_back({value, at});
  }
}

// Text that has no certain tokens
// ------------------------------------------------------------------------------

/// From the first quote after a word that announces a password, to the end.
void find_in_prose(std::string_view text, Stretches& found) {
  find_in_logins(text, found, /*code=*/true);
  bool announced = false, identified = false;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t begin = at;
    while (at < text.size() && is_name_character(text[at])) ++at;
    const std::string_view word = text.substr(begin, at - begin);
    if (word.empty()) {
      const char c = text[at++];
      if (announced && at < text.size() && (c == '\'' || c == '"' || c == '$'))
        return found.push_back({at, text.size()});
    } else if (identified && is_one_of(word, {"by"}) && at + 1 < text.size() &&
               is_name_character(text[at + 1])) {
      return found.push_back({at + 1, text.size()});
    } else if (names_a_password(word) || (identified && is_one_of(word, {"by", "with", "via"}))) {
      announced = true;
      if (begin > 0 && (text[begin - 1] == '"' || text[begin - 1] == '\'') &&
          text.substr(at, 1) == text.substr(begin - 1, 1))
        ++at;
    }
    if (!word.empty()) identified = is_one_of(word, {"identified"});
  }
}

/// Each line of a comment stands alone, and its end stays, so that what follows is still seen to be code.
void find_in_comments(std::string_view text, Stretch gap, Stretches& found) {
  if (!may_hold_a_password(text.substr(gap.begin, gap.end - gap.begin))) return;
  for (std::size_t at = gap.begin, begin = at; at <= gap.end; ++at) {
    if (at < gap.end && text[at] != '\n' && text[at] != '\r' && text.substr(at, 2) != "*/") continue;
    Stretches in_line;
    find_in_prose(text.substr(begin, at - begin), in_line);
    for (const Stretch part : in_line) found.push_back({begin + part.begin, begin + part.end});
    begin = at + 1;
  }
}

// Tokens
// --------------------------------------------------------------------------------------------------------

/// Which of a statement's tokens give a password.
class PasswordTokens {
 public:
  explicit PasswordTokens(const sql::Statement& statement)
      : statement_(statement), tokens_(statement.tokens), marks_(tokens_.size()) {
    bool in_login = false;
    for (std::size_t i = 0; i + 1 < tokens_.size(); ++i) {
      const bool announces = is_password_name(i);
      in_login = (in_login && kind(i) != TokenKind::semicolon) ||
                 (is(i, {"identified"}) && is(i + 1, {"by", "with", "via"})) ||
                 (i > 0 && is(i - 1, {"set"}) && is(i, {"password"}) && is(i + 1, {"for"}));
      if (announces) mark_operand_before(i);
      if (kind(i) == TokenKind::open) mark_listed_values(i);
      if (in_login && is(i, {"by"}) && kind(i + 1) == TokenKind::word &&
          !is(i + 1, {"password", "random", "values"}) && is(i - 1, {"identified"}))
        marks_[i + 1] = true;
      if (announces || (in_login && is(i, {"by", "using", "as", "replace", "="}))) mark_value_after(i);
    }
  }

  bool has(std::size_t index) const { return marks_[index]; }

 private:
  TokenKind kind(std::size_t i) const { return tokens_[i].kind; }

  bool is(std::size_t i, std::initializer_list<std::string_view> words) const {
    return (kind(i) == TokenKind::word || kind(i) == TokenKind::symbol) && is_one_of(tokens_[i].value, words);
  }

  bool is_double_quoted(std::size_t i) const { return statement_.text(tokens_[i].span).starts_with('"'); }

  bool is_password_name(std::size_t i) const {
    std::string_view name = tokens_[i].value;
    if (kind(i) == TokenKind::string) {
      if (!is_double_quoted(i)) return false;
      name.remove_suffix(1);
    }
    return kind(i) != TokenKind::placeholder && names_a_password(name);
  }

  /// A short number is a flag or a length.
  void mark_if_value(std::size_t i) {
    if (kind(i) == TokenKind::string || kind(i) == TokenKind::placeholder ||
        (kind(i) == TokenKind::number && tokens_[i].value.size() > 3)) {
      marks_[i] = true;
    }
  }

  /// Returns the index of the `)`. What a subquery holds is not a password.
  std::size_t mark_group(std::size_t open) {
    const std::size_t close = tokens_[open].partner;
    if (close <= grouped_until_) return close;
    for (std::size_t i = open; i < close; ++i) {
      if (tokens_[i].opens_query) i = tokens_[i].partner;
      mark_if_value(i);
    }
    if (!tokens_[open].opens_query) grouped_until_ = close;
    return close;
  }

  /// `PASSWORD 'x'`, `password = crypt('x', ...)`, `lower(password) LIKE 'x' || '%'`, `"password": "x"`.
  void mark_value_after(std::size_t announcer) {
    if (announcer < followed_until_) return;
    bool has_operator = !is_password_name(announcer);
    std::size_t i = announcer + 1;
    if (kind(i) == TokenKind::quoted_name && is_double_quoted(i)) marks_[i] = true;
    for (; kind(i) != TokenKind::end; ++i) {
      const TokenKind next = kind(i + 1);
      if (kind(i) == TokenKind::open) {
        i = mark_group(i);
      } else if (kind(i) == TokenKind::symbol || kind(i) == TokenKind::colon) {
        has_operator = true;
        if (next == TokenKind::quoted_name && is_double_quoted(i + 1) &&
            is(i, {"="}) == (kind(i) != TokenKind::colon) && kind(i + 2) != TokenKind::dot)
          marks_[++i] = true;
      } else if (kind(i) == TokenKind::word) {
        const bool is_cast = is(i - 1, {"::"});
        const bool leads_to_value = has_operator && (next == TokenKind::open || next == TokenKind::string) &&
                                    kind(i - 1) != TokenKind::string && kind(i - 1) != TokenKind::close &&
                                    kind(i - 1) != TokenKind::placeholder;
        if (is(i, {"like", "ilike", "in", "not", "is", "distinct", "to", "binary", "default", "replace",
                   "regexp", "glob"})) {
          has_operator = true;
        } else if (!is_cast && !leads_to_value && !(is(i, {"from"}) && is(i - 1, {"distinct"}))) {
          break;
        }
      } else if (kind(i) == TokenKind::string || kind(i) == TokenKind::placeholder ||
                 kind(i) == TokenKind::number) {
        mark_if_value(i);
      } else if (kind(i) != TokenKind::close || has_operator) {
        break;
      }
    }
    followed_until_ = i;
  }

  /// `'x' = u.password`.
  void mark_operand_before(std::size_t name) {
    if (name >= 2 && kind(name - 1) == TokenKind::dot) name -= 2;
    if (name >= 2 && is(name - 1, {"=", "<>", "!="})) mark_if_value(name - 2);
  }

  /// `(name, password) VALUES ('a', 'x'), ...`, `... SELECT 'a', 'x'` and `(name, password) = ('a', 'x')`.
  void mark_listed_values(std::size_t open) {
    std::vector<bool> is_secret;
    std::size_t i = open + 1;
    for (; tokens_[i].is_name(); i += 2) {
      is_secret.push_back(is_password_name(i));
      if (kind(i + 1) != TokenKind::comma) break;
    }
    if (++i != tokens_[open].partner || std::ranges::count(is_secret, true) == 0) return;
    if (is(++i, {"overriding"}) && i + 3 < tokens_.size()) i += 3;
    if (is(i, {"select"})) {
      mark_row(i + 1, is_secret);
      return;
    }
    if (!is(i, {"values", "value", "="})) return;
    do {
      if (is(++i, {"row"})) ++i;
      if (kind(i) != TokenKind::open) return;
      mark_row(i + 1, is_secret);
      i = tokens_[i].partner + 1;
    } while (kind(i) == TokenKind::comma);
  }

  void mark_row(std::size_t i, const std::vector<bool>& is_secret) {
    for (std::size_t column = 0; column < is_secret.size(); ++i) {
      if (kind(i) == TokenKind::close || kind(i) == TokenKind::end || is(i, {"from", "where", "select"}))
        return;
      if (kind(i) == TokenKind::comma) {
        ++column;
      } else if (kind(i) == TokenKind::open) {
        i = is_secret[column] ? mark_group(i) : tokens_[i].partner;
      } else if (is_secret[column]) {
        mark_if_value(i);
        if (kind(i) == TokenKind::quoted_name && is_double_quoted(i)) marks_[i] = true;
      }
    }
  }

  const sql::Statement& statement_;
  const std::vector<Token>& tokens_;
  std::vector<bool> marks_;
  /// These keep the time linear.
  std::size_t followed_until_ = 0, grouped_until_ = 0;
};

/// What stands between a literal's quotes.
Stretch inside_of(std::string_view text, const Token& token) {
  const auto [begin, end] = token.span;
  if (token.kind != TokenKind::string && token.kind != TokenKind::quoted_name) return {begin, end};
  const std::size_t opening =
      text[begin] == '$' ? text.find('$', begin + 1) : text.find_first_of("'\"", begin);
  return {opening + 1, end - (text[begin] == '$' ? opening + 1 - begin : 1)};
}

struct Passwords {
  Stretches stretches;
  bool certain = true;
  /// For each `?` in turn, or by number.
  std::vector<std::size_t> parameters;
  bool several_statements = false;
};

Passwords find_in_sql(std::string_view text, const sql::Syntax& syntax, bool has_parameters, int depth);

/// A string may hold a connection string, or SQL with quotes of its own.
void find_in_string(std::string_view text, const Token& token, const sql::Syntax& syntax, int depth,
                    Stretches& found) {
  const auto [begin, end] = inside_of(text, token);
  if (!may_hold_a_password(text.substr(begin, end - begin))) return;
  const char quote = text[begin - 1];
  const bool is_body = quote == '$';
  const bool backslashes = !is_body && (syntax.backslash_escapes || to_lower(text[token.span.begin]) == 'e');
  std::string content;
  std::vector<std::size_t> origins;
  for (std::size_t at = begin; at < end; ++at) {
    origins.push_back(at);
    const bool escapes =
        at + 1 < end && ((backslashes && text[at] == '\\') || (!is_body && text[at] == quote));
    if (escapes) ++at;
    const bool is_space = escapes && std::string_view("nrt").find(text[at]) != nowhere;
    content += is_space ? ' ' : text[at];
  }
  origins.push_back(end);

  Stretches inner = find_in_sql(content, syntax, /*has_parameters=*/false, depth + 1).stretches;
  find_in_logins(content, inner, /*code=*/is_body || !inner.empty());
  for (const Stretch part : inner) found.push_back({origins[part.begin], origins[part.end]});
}

Passwords find_in_sql(std::string_view text, const sql::Syntax& syntax, bool has_parameters, int depth) {
  Passwords found;
  sql::Statement statement;
  statement.syntax = syntax;
  try {
    found.certain = depth < deepest_quoting;
    if (found.certain) sql::tokenize(statement, text, has_parameters);
  } catch (const Error&) {
    found.certain = false;
  }
  if (!found.certain) {
    find_in_prose(text, found.stretches);
    return found;
  }

  const PasswordTokens passwords(statement);
  std::size_t gap = 0, placeholders = 0;
  for (std::size_t i = 0; i < statement.tokens.size(); ++i) {
    const Token& token = statement.tokens[i];
    find_in_comments(text, {std::exchange(gap, token.span.end), token.span.begin}, found.stretches);
    if (token.kind == TokenKind::placeholder) {
      std::size_t number = ++placeholders;
      std::from_chars(token.value.data() + 1, token.value.data() + token.value.size(), number);
      if (passwords.has(i)) found.parameters.push_back(number);
    } else if (passwords.has(i)) {
      found.stretches.push_back(inside_of(text, token));
    } else if (token.kind == TokenKind::string) {
      find_in_string(text, token, syntax, depth, found.stretches);
    } else if (token.kind == TokenKind::semicolon && statement.tokens[i + 1].kind != TokenKind::end) {
      found.several_statements = true;
    }
  }
  return found;
}

/// Returns whether there were any.
bool hide_in_parameters(std::string& parameters, const Passwords& found, bool is_numbered) {
  const bool hide_all =
      !found.certain || (!found.parameters.empty() && found.several_statements && is_numbered);
  if (parameters.empty() || (!hide_all && found.parameters.empty() && !may_hold_a_password(parameters)))
    return false;
  Json values = Json::parse(parameters, nullptr, /*allow_exceptions=*/false);
  if (!values.is_array()) {
    parameters = "***";
    return true;
  }
  const Json before = values;
  for (const std::size_t number : found.parameters) {
    if (number - 1 < values.size()) values[number - 1] = "***";
  }
  for (Json& value : values) {
    if (hide_all) value = "***";
    if (value.is_string()) value = without_login_passwords(value.get_ref<const std::string&>());
  }
  if (values == before) return false;
  parameters = values.dump();
  return true;
}

}  // namespace

Hidden hide_passwords(std::string& sql, std::string& parameters, const sql::Syntax& syntax) {
  Passwords found;
  if (may_hold_a_password(sql)) {
    const sql::Syntax known = syntax.dialect ? syntax : sql::dialect_or_standard("").default_syntax();
    found = find_in_sql(sql, known, !parameters.empty(), 0);
  }
  const bool in_parameters =
      hide_in_parameters(parameters, found, sql.find("$1") != nowhere || sql.find("?1") != nowhere);
  if (found.stretches.empty()) return in_parameters ? Hidden::passwords : Hidden::nothing;
  sql = with_stars(sql, std::move(found.stretches));
  return found.certain ? Hidden::passwords : Hidden::the_rest;
}

void hide_passwords(std::string& prose) {
  if (!may_hold_a_password(prose)) return;
  Stretches found;
  find_in_prose(prose, found);
  prose = with_stars(prose, std::move(found));
}

std::string without_login_passwords(std::string_view text) {
  Stretches found;
  find_in_logins(text, found);
  return with_stars(text, std::move(found));
}

}  // namespace sluice::state
