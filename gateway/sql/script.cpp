#include "sql/script.hpp"

#include "base/text.hpp"
#include "sql/builtin_lists.hpp"
#include "sql/lexer.hpp"
#include "sql/parser.hpp"
#include "sql/resolve.hpp"
#include "sql/unreadable.hpp"

namespace sluice::sql {
namespace {

/// How the token changes the depth of BEGIN ... END, as in a trigger's body, where a semicolon ends nothing.
int block_step(const Token& before, const Token& token, const Token& after) {
  if (token.keyword == "begin"_kw || (token.keyword == "case"_kw && before.keyword != "end"_kw)) return 1;
  return token.keyword == "end"_kw && !lists_word("if loop repeat while", to_lower(after.value)) ? -1 : 0;
}

}  // namespace

std::vector<Span> split_script(std::string_view script, const Syntax& syntax) {
  Statement whole;
  whole.syntax = syntax;
  const auto size = static_cast<std::uint32_t>(script.size());
  bool broken = false;
  try {
    tokenize(whole, script, true);
    whole.tokens.pop_back();
  } catch (const Unreadable&) {
    broken = true;
  }
  const std::vector<Token>& tokens = whole.tokens;
  std::vector<Span> parts;
  std::uint32_t begin = 0;
  std::size_t first = 0;
  int depth = 0;
  bool has_body = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[first].keyword == "create"_kw && i > first && i + 1 < tokens.size()) {
      if (has_body) depth += block_step(tokens[i - 1], tokens[i], tokens[i + 1]);
      has_body = has_body || lists_word("event function procedure trigger", to_lower(tokens[i].value));
    }
    if (tokens[i].kind != TokenKind::semicolon || depth > 0) continue;
    if (i > first) parts.push_back({begin, tokens[i].span.begin});
    begin = tokens[i].span.end;
    first = i + 1;
    depth = 0;
    has_body = false;
  }
  if (first < tokens.size() || (broken && !trim(script.substr(begin)).empty()))
    parts.push_back({begin, size});
  return parts;
}

Statement parse_strictly(std::string_view sql, const Syntax& syntax) {
  Statement statement;
  statement.syntax = syntax;
  tokenize(statement, sql, true);
  Parser(statement).run(true);
  resolve_names(statement);
  return statement;
}

}  // namespace sluice::sql
