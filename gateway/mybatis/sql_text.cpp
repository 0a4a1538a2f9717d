#include "mybatis/sql_text.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "mybatis/names.hpp"
#include "sql/grammar.hpp"

namespace sluice::mybatis {
namespace {

constexpr auto may_open_stretch = [] {
  std::array<bool, 256> table{};
  for (const unsigned char c : std::string_view("'\"`[-/#$")) table[c] = true;
  return table;
}();

/// A doubled quote reads as two stretches, which comes to the same.
std::size_t quoted_length(std::string_view text, char close, bool backslashes) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != close) at += backslashes && text[at] == '\\' ? 2 : 1;
  return at + 1;
}

std::size_t comment_length(std::string_view text, bool nests) {
  std::size_t at = 2;
  for (unsigned depth = 1; depth > 0 && at < text.size(); ++at) {
    const bool opens = nests && text.substr(at, 2) == "/*";
    if (!opens && text.substr(at, 2) != "*/") continue;
    depth = opens ? depth + 1 : depth - 1;
    ++at;
  }
  return at;
}

/// The quote or comment that starts at `at`; empty if none does.
Stretch stretch_at(std::string_view sql, std::size_t at, const sql::Syntax& syntax) {
  using Kind = Stretch::Kind;
  const sql::Lexicon& lexicon = syntax.dialect->grammar.lexicon;
  const std::string_view rest = sql.substr(at);
  const auto quoted = [&](char close, bool backslashes) {
    return Stretch{Kind::quoted, rest.substr(0, quoted_length(rest, close, backslashes))};
  };
  const char c = rest[0];
  if (c == '\'') {
    return quoted(c, syntax.backslash_escapes ||
                         (lexicon.escape_strings && is_among(trailing_name(sql.substr(0, at)), "e")));
  }
  if (c == '"')
    return quoted(c, syntax.backslash_escapes && lexicon.double_quoted_strings && !syntax.ansi_quotes);
  if (c == '`') return quoted(c, false);
  if (c == '[' && (lexicon.bracket_names || syntax.bracket_quotes)) return quoted(']', false);
  if (rest.starts_with("/*"))
    return {Kind::block_comment, rest.substr(0, comment_length(rest, lexicon.nested_comments))};
  const bool spaced = rest.size() <= 2 || (is_blank(rest[2]) && rest[2] != '\0');
  if ((c == '#' && lexicon.hash_comments) ||
      (rest.starts_with("--") && (spaced || !lexicon.dashes_need_space))) {
    return {Kind::line_comment, rest.substr(0, rest.find('\n'))};
  }
  if (c == '$' && lexicon.dollar_quotes && (at == 0 || !is_name_part(sql[at - 1]))) {
    const std::string_view tag = rest.substr(0, leading_name(rest.substr(0, 64)).find('$', 1) + 1);
    if (!tag.empty() && !is_digit(tag[1])) {
      return {Kind::quoted, rest.substr(0, std::min(rest.find(tag, tag.size()), rest.size()) + tag.size())};
    }
  }
  return {Kind::code, {}};
}

}  // namespace

Stretch take_stretch(std::string_view& sql, const sql::Syntax& syntax) {
  Stretch found{Stretch::Kind::code, sql};
  for (std::size_t at = 0; at < sql.size(); ++at) {
    if (!may_open_stretch[static_cast<unsigned char>(sql[at])]) continue;
    const Stretch other = stretch_at(sql, at, syntax);
    if (other.text.empty()) continue;
    // The E of E'...' stays with its literal, or it would be forgotten when that is taken.
    const bool prefixed = at > 0 && sql[at] == '\'' && is_among(trailing_name(sql.substr(0, at)), "e");
    const std::size_t start = prefixed ? at - 1 : at;
    found = start > 0 ? Stretch{Stretch::Kind::code, sql.substr(0, start)}
                      : Stretch{other.kind, sql.substr(0, at + other.text.size())};
    break;
  }
  sql.remove_prefix(found.text.size());
  return found;
}

bool starts_clause(std::string_view word) {
  return is_among(
      word,
      "select from where and or join left right inner full cross group order having limit union set "
      "values returning");
}

void SqlWriter::separate(std::string_view next) {
  const char gap = std::exchange(gap_, 0);
  if (gap == 0 || out_.empty()) return;
  if (snug_ && (out_.back() == '(' || next.front() == ',' || next.front() == ')')) return;
  out_ += gap == '\n' && starts_clause(leading_name(next)) ? '\n' : ' ';
}

void SqlWriter::code(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    if (is_blank(text[at])) {
      gap_ = text[at++] == '\n' || gap_ == '\n' ? '\n' : ' ';
      continue;
    }
    const std::size_t begin = at;
    while (at < text.size() && !is_blank(text[at])) ++at;
    verbatim(text.substr(begin, at - begin));
  }
}

void SqlWriter::verbatim(std::string_view text) {
  separate(text);
  out_ += text;
}

void SqlWriter::literal(std::string_view text, std::string_view next) {
  separate(text);
  append_literal(out_, text, next);
}

void append_literal(std::string& sql, std::string_view literal, std::string_view next) {
  const auto joins = [](char c) { return is_name_part(c) || c == '\'' || c == '.'; };
  const bool negative = literal.starts_with('-');
  if (!sql.empty() &&
      (joins(sql.back()) || (negative && !is_blank(sql.back()) && sql.back() != '(' && sql.back() != ',')))
    sql += ' ';
  // A cast binds more tightly than a sign.
  const bool enclosed =
      negative && next.substr(std::min(next.find_first_not_of(" \t\n"), next.size())).starts_with("::");
  sql.append(enclosed ? "(" : "").append(literal).append(enclosed ? ")" : "");
  if (!next.empty() && joins(next.front())) sql += ' ';
}

std::string SqlWriter::finish() {
  out_.erase(out_.find_last_not_of("; ") + 1);
  // The braces of `{call p(1)}` are for the JDBC driver.
  if (out_.starts_with('{') && out_.ends_with('}')) {
    const std::string_view inner = trim(std::string_view(out_).substr(1, out_.size() - 2));
    if (is_among(leading_name(inner), "call")) return std::string(inner);
  }
  return std::move(out_);
}

}  // namespace sluice::mybatis
