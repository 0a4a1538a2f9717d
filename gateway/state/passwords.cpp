// A statement is split by the guard's own lexer, so that a quote in a comment cannot make code pass for a
// password and vanish from the record.
#include "state/passwords.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "sql/lexer.hpp"
#include "state/password_tokens.hpp"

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

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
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

/// A password may hold anything but a space or a double quote, since people forget to encode it.
void find_in_urls(std::string_view text, Stretches& found) {
  for (std::size_t at = 0; (at = text.find("://", at)) != nowhere;) {
    at = text.find_first_of(":/?#\"',<> \t\r\n", at + 3);
    if (at == nowhere || text[at] != ':') continue;
    const std::size_t begin = ++at, after_digits = text.find_first_not_of("0123456789", at);
    if (after_digits != nowhere && after_digits > at && text[after_digits] == '/') continue;  // A port.
    at = text.find_first_of("\" \t\r\n", at);
    const std::size_t length = text.substr(begin, at - begin).rfind('@');
    if (length != nowhere) found.push_back({begin, begin + length});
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

/// Whether a literal starts with the first character. `word` is what comes straight before it, as in "don't".
bool opens_literal(std::string_view rest, std::string_view word) {
  if (rest.size() < 2) return false;
  if (rest[0] == '$') return word.empty() && std::isdigit(static_cast<unsigned char>(rest[1])) == 0;
  return (rest[0] == '\'' || rest[0] == '"') &&
         (word.empty() || word[0] == '_' || names_a_password(word) ||
          is_one_of(word, {"as", "b", "by", "e", "like", "n", "using", "x"}));
}

/// For text without certain tokens: all from the first literal in a sentence that has announced a password.
void find_in_prose(std::string_view text, Stretches& found) {
  find_in_logins(text, found, /*code=*/true);
  bool announced = false, identified = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t begin = at;
    while (at < text.size() && is_name_character(text[at])) ++at;
    const std::string_view word = text.substr(begin, at - begin), rest = text.substr(at);
    if (identified && is_one_of(word, {"by"}) && rest.size() > 1 && rest[0] == ' ' &&
        is_name_character(rest[1])) {
      return found.push_back({at + 1, text.size()});
    }
    const bool is_name = names_a_password(word);
    announced = announced || is_name || (identified && is_one_of(word, {"by", "with", "via"}));
    if (!word.empty()) identified = is_one_of(word, {"identified"});
    const bool closes_name = is_name && begin > 0 && rest.starts_with(text[begin - 1]);
    if (announced && !closes_name && opens_literal(rest, word)) return found.push_back({at + 1, text.size()});
    if (!word.empty() && is_one_of(rest.substr(0, 2), {". ", "? ", "! "})) announced = false;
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

/// What stands between a literal's quotes.
Stretch inside_of(std::string_view text, const Token& token) {
  const auto [begin, end] = token.span;
  if (token.kind != TokenKind::string && token.kind != TokenKind::quoted_name) return {begin, end};
  const std::size_t opening =
      text[begin] == '$' ? text.find('$', begin + 1) : text.find_first_of("'\"`[", begin);
  return {opening + 1, end - (text[begin] == '$' ? opening + 1 - begin : 1)};
}

struct Passwords {
  Stretches stretches;
  bool certain = true;
  /// For each `?` in turn, or by number.
  std::vector<std::size_t> parameters;
  bool several_statements = false;
};

/// `'... PASSWORD 'word''`, in which the inner quotes should have been doubled. No valid statement has a
/// plain word between two quotes.
bool is_stray_password(std::string_view text, const std::vector<Token>& tokens, std::size_t i) {
  const sql::Span span = tokens[i].span;
  if (i == 0 || tokens[i].kind != TokenKind::word || tokens[i].keyword != sql::Keyword{} ||
      tokens[i - 1].span.end != span.begin || text[span.begin - 1] != '\'' ||
      text.substr(span.end, 1) != "'") {
    return false;
  }
  Stretches found;
  find_in_prose(text.substr(tokens[i - 1].span.begin, span.end - tokens[i - 1].span.begin), found);
  return !found.empty();
}

Passwords find_in_sql(std::string_view text, const sql::Syntax& syntax, bool has_parameters, int depth);

/// A string may hold a connection string, or SQL with quotes of its own. SQLite takes a quoted name for a
/// string.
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

  const std::vector<bool> is_password = password_tokens(statement);
  std::size_t gap = 0, placeholders = 0;
  for (std::size_t i = 0; i < statement.tokens.size(); ++i) {
    const Token& token = statement.tokens[i];
    find_in_comments(text, {std::exchange(gap, token.span.end), token.span.begin}, found.stretches);
    if (token.kind == TokenKind::placeholder) {
      std::size_t number = ++placeholders;
      std::from_chars(token.value.data() + 1, token.value.data() + token.value.size(), number);
      if (is_password[i]) found.parameters.push_back(number);
    } else if (is_password[i] || is_stray_password(text, statement.tokens, i)) {
      found.stretches.push_back(inside_of(text, token));
    } else if (token.kind == TokenKind::string || token.kind == TokenKind::quoted_name) {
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

bool has_password_column(std::string_view csv) {
  for (std::size_t end = 0; end != nowhere; csv.remove_prefix(end + 1)) {
    end = csv.find_first_of(",\n");
    if (names_a_password(csv.substr(0, end))) return true;
  }
  return false;
}

std::string without_login_passwords(std::string_view text) {
  Stretches found;
  find_in_logins(text, found);
  return with_stars(text, std::move(found));
}

}  // namespace sluice::state
