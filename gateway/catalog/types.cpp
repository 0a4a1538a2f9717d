#include "catalog/types.hpp"

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/text.hpp"
#include "sql/lexer.hpp"

namespace sluice::catalog {
namespace {

/// By the first word of the type.
constexpr std::pair<Family, std::string_view> families[] = {
    {Family::boolean, " bool boolean "},
    {Family::integer,
     " bigint hugeint int int2 int4 int8 integer mediumint smallint tinyint ubigint uhugeint uinteger "
     "unsigned"
     " usmallint utinyint year "},
    {Family::decimal, " dec decimal number numeric "},
    {Family::real, " double float float4 float8 real "},
    {Family::text,
     " bpchar char character citext clob enum longtext mediumtext name nchar nclob ntext nvarchar nvarchar2 "
     "set"
     " string text tinytext varchar varchar2 "},
    {Family::binary, " binary blob bytea longblob mediumblob raw tinyblob varbinary "},
    {Family::date, " date "},
    {Family::time, " time timetz "},
    {Family::timestamp, " datetime datetime2 timestamp timestamptz "},
    {Family::json, " json jsonb "},
    {Family::uuid, " uniqueidentifier uuid "},
};

std::optional<std::uint32_t> number_after(char mark, std::string_view type) {
  const std::size_t at = type.find(mark);
  const std::string_view digits = trim(type.substr(at == type.npos ? type.size() : at + 1));
  std::uint32_t number = 0;
  if (std::from_chars(digits.begin(), digits.end(), number).ec != std::errc()) return std::nullopt;
  return number;
}

bool is_word(const sql::Token& token, std::string_view word) {
  return token.kind == sql::TokenKind::word && equal_ignoring_case(token.value, word);
}

/// Nothing for a string with an escape that stands for a control character.
std::optional<std::string> value_of(const sql::Token& token, const sql::Syntax& syntax) {
  if (token.kind == sql::TokenKind::number) return std::string(token.value);
  const std::size_t start = token.value.find('\'');
  if (token.kind != sql::TokenKind::string || start == token.value.npos) return std::nullopt;
  const bool has_escapes = syntax.backslash_escapes || to_lower(token.value[0]) == 'e';
  std::string value;
  for (std::size_t at = start + 1; at + 1 < token.value.size(); ++at) {
    if (token.value[at] == '\'' || (has_escapes && token.value[at] == '\\')) {
      if (token.value[++at] != '\'' && token.value[at] != '\\') return std::nullopt;
    }
    value += token.value[at];
  }
  return value;
}

/// Without what engines add when they write a condition back: parentheses, casts and character sets.
std::vector<sql::Token> bare(std::span<const sql::Token> tokens) {
  using enum sql::TokenKind;
  std::vector<sql::Token> kept;
  bool in_cast = false;
  for (const sql::Token& token : tokens) {
    in_cast = token.is_symbol("::") || (in_cast && (token.is_name() || token.kind == dot));
    if (in_cast || token.kind == open || token.kind == close || token.kind == open_bracket ||
        token.kind == close_bracket || is_word(token, "_utf8mb4") || is_word(token, "_latin1"))
      continue;
    kept.push_back(token);
  }
  return kept;
}

/// The values in `x IN 'a', 'b'` or `x = ANY ARRAY 'a', 'b'`; none for any other condition.
std::vector<std::string> listed_values(std::span<const sql::Token> tokens, const sql::Syntax& syntax) {
  const bool is_in = tokens.size() > 2 && is_word(tokens[1], "in");
  const bool is_any = tokens.size() > 4 && tokens[1].is_symbol("=") && is_word(tokens[2], "any") &&
                      is_word(tokens[3], "array");
  if (!is_in && !is_any) return {};
  std::vector<std::string> values;
  for (std::size_t at = is_in ? 2 : 4; at < tokens.size(); at += 2) {
    std::optional<std::string> value = value_of(tokens[at], syntax);
    if (!value || (at + 1 < tokens.size() && tokens[at + 1].kind != sql::TokenKind::comma)) return {};
    values.push_back(std::move(*value));
  }
  return values;
}

}  // namespace

void read_type(std::string_view type, bool enforced, Column& column) {
  if (type.ends_with(']') || matches("* array", type)) return;
  const std::string word = ' ' + to_lower(type.substr(0, type.find_first_of(" ("))) + ' ';
  for (const auto& [family, words] : families) {
    if (words.find(word) != words.npos) column.family = family;
  }
  column.holds_several = word == " set ";
  if (!enforced) return;
  if (column.family == Family::text || column.family == Family::binary) {
    if (type.find('\'') == type.npos) column.length = number_after('(', type);
  } else if (column.family == Family::decimal && (column.precision = number_after('(', type))) {
    column.scale = number_after(',', type).value_or(0);
  }
}

void read_checks(const sql::Syntax& syntax, std::string_view text, std::string_view value,
                 std::span<Column> columns) {
  sql::Statement statement;
  statement.syntax = syntax;
  try {
    sql::tokenize(statement, text, /*question_marks_are_parameters=*/false);
  } catch (const Error&) {
    return;
  }
  const std::span<const sql::Token> tokens = statement.tokens;
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    if (!is_word(tokens[at - 1], "check") || tokens[at].kind != sql::TokenKind::open) continue;
    const std::vector<sql::Token> condition = bare(tokens.subspan(at, tokens[at].partner - at));
    std::vector<std::string> values = listed_values(condition, syntax);
    const bool is_json = condition.size() == 2 && is_word(condition[0], "json_valid");
    if (!is_json && (values.empty() || !condition[0].is_name())) continue;
    const std::string_view name = value.empty() ? condition[is_json ? 1 : 0].value : value;
    auto column = std::ranges::find(columns, name, &Column::name);
    if (column == columns.end())
      column =
          std::ranges::find_if(columns, [&](const Column& c) { return equal_ignoring_case(c.name, name); });
    if (column == columns.end()) continue;
    if (is_json) column->family = Family::json;
    if (values.empty()) continue;
    if (!column->values.empty())
      std::erase_if(values,
                    [&](const std::string& one) { return std::ranges::count(column->values, one) == 0; });
    column->values = std::move(values);
  }
}

}  // namespace sluice::catalog
