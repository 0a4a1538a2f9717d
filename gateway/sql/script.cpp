#include "sql/script.hpp"

#include <utility>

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

bool touch(const Token& left, const Token& right) {
  return left.span.end == right.span.begin;
}

/// A colon after this token is that of a slice, a key or a label.
bool claims_colon(const Token& token, const Token& mark) {
  using enum TokenKind;
  if (token.kind == word) return touch(token, mark);
  return token.kind == string || token.kind == number || token.kind == quoted_name || token.kind == close ||
         token.kind == close_bracket;
}

/// How many tokens from `at` on spell one parameter, or 0.
std::size_t parameter_length(const std::vector<Token>& tokens, std::size_t at) {
  using enum TokenKind;
  std::size_t next = at + 1;
  const auto takes = [&](TokenKind kind) {
    return tokens[next].kind == kind && touch(tokens[next - 1], tokens[next]);
  };
  if (tokens[at].kind == colon) {
    if ((at > 0 && claims_colon(tokens[at - 1], tokens[at])) || !(takes(word) || takes(number))) return 0;
    ++next;
  } else if (tokens[at].kind != placeholder) {
    return 0;
  } else if (takes(number)) {
    ++next;
  }
  // As in `:order.id`.
  while (takes(dot) && tokens[next + 1].kind == word) next += 2;
  return next - at;
}

/// How many tokens from `at` on spell the operator of `doc ? 'key'`, which JDBC has doubled, or 0.
std::size_t operator_length(const std::vector<Token>& tokens, std::size_t at) {
  const auto is_mark = [&](std::size_t i) {
    return tokens[i].kind == TokenKind::placeholder && tokens[i].value == "?";
  };
  if (!is_mark(at)) return 0;
  const Token& next = tokens[at + 1];
  if (is_mark(at + 1) && touch(tokens[at], next)) return 2;
  return next.kind == TokenKind::string || parameter_length(tokens, at + 1) > 0 ? 1 : 0;
}

/// Makes one token of each parameter, and puts parentheses around one that stands for a list.
void join_parameters(Statement& statement) {
  const std::vector<Token> apart = std::exchange(statement.tokens, {});
  std::vector<Token>& tokens = statement.tokens;
  std::vector<std::size_t> unclosed;
  const auto add = [&](const Token& token) {
    if (token.kind == TokenKind::open) unclosed.push_back(tokens.size());
    if (token.kind == TokenKind::close) {
      tokens[unclosed.back()].partner = static_cast<std::uint32_t>(tokens.size());
      unclosed.pop_back();
    }
    tokens.push_back(token);
  };
  const bool has_operator = statement.syntax.dialect->numbered_parameters;
  for (std::size_t at = 0; at < apart.size();) {
    const std::size_t of_operator = has_operator ? operator_length(apart, at) : 0;
    const std::size_t length = of_operator > 0 ? of_operator : parameter_length(apart, at);
    if (length == 0) {
      add(apart[at++]);
      continue;
    }
    const Span span{apart[at].span.begin, apart[at + length - 1].span.end};
    const bool is_list = at > 0 && apart[at - 1].keyword == "in"_kw;
    if (is_list) add({.kind = TokenKind::open, .span = {span.begin, span.begin}, .value = "("});
    add({.kind = of_operator > 0 ? TokenKind::symbol : TokenKind::placeholder,
         .span = span,
         .value = of_operator > 0 ? "?" : statement.text(span)});
    if (is_list) add({.kind = TokenKind::close, .span = {span.end, span.end}, .value = ")"});
    at += length;
  }
}

Statement parse_whole(std::string_view sql, const Syntax& syntax, bool pasted) {
  Statement statement;
  statement.syntax = syntax;
  tokenize(statement, sql, true);
  if (pasted) join_parameters(statement);
  Parser(statement).run(true);
  resolve_names(statement);
  return statement;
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
  return parse_whole(sql, syntax, /*pasted=*/false);
}

Statement parse_pasted(std::string_view sql, const Syntax& syntax) {
  return parse_whole(sql, syntax, /*pasted=*/true);
}

}  // namespace sluice::sql
