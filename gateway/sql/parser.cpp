#include "sql/parser.hpp"

#include <fmt/core.h>

#include <cctype>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "sql/lexer.hpp"

namespace sluice::sql {

Parser::Parser(Statement& statement)
    : out_(statement),
      grammar_(statement.syntax.dialect->grammar),
      tokens_(statement.tokens.data()),
      last_(count(statement.tokens) - 1) {
  out_.tree.nodes.reserve(last_ + 8);
  const std::size_t names = std::min<std::size_t>(last_ / 4 + 1, 64);
  out_.columns.reserve(names);
  if (grammar_.field_calls) out_.calls.reserve(names);
  out_.scopes.reserve(4);
  out_.items.reserve(4);
  out_.tables.reserve(4);
}

Index Parser::finish(NodeKind kind, Mark start, Index token, Index entry) {
  std::vector<Node>& nodes = out_.tree.nodes;
  const Index self = count(nodes);
  Index first_child = no_index;
  for (Index after = self; after > start.node; after = nodes[first_child].first_descendant) {
    nodes[after - 1].parent = self;
    nodes[after - 1].next_sibling = std::exchange(first_child, after - 1);
  }
  const std::uint32_t begin = tokens_[start.token].span.begin;
  const Span span{begin, next_ > start.token ? tokens_[next_ - 1].span.end : begin};
  nodes.push_back({kind, token, span, entry, start.node, first_child});
  return self;
}

void Parser::leaf(NodeKind kind, Index entry) {
  const Mark start = mark();
  finish(kind, start, advance(), entry);
}

Parser::Scoped<std::size_t> Parser::descend() {
  if (depth_ >= max_nesting) {
    throw Error(ErrorCode::sql_blocked,
                fmt::format("The statement nests more than {} levels deep at {}. Flatten it, or split it up.",
                            max_nesting, out_.position(peek().span)));
  }
  return {depth_, depth_ + 1};
}

Index Parser::open_scope(Scope::Kind kind) {
  const Index self = count(out_.scopes);
  out_.scopes.push_back({.kind = kind, .parent = scope_, .owner = self});
  return self;
}

Index Parser::partial_scope(Index owner, Index first, Index end) {
  const Scope& whole = out_.scopes[owner];
  const auto kind = whole.kind == Scope::Kind::with ? Scope::Kind::cte_body : Scope::Kind::part_of_block;
  out_.scopes.push_back({kind, whole.parent, owner, first, end});
  return count(out_.scopes) - 1;
}

void Parser::expect(Keyword keyword) {
  if (accept(keyword)) return;
  std::string word(keywords::table[static_cast<std::size_t>(keyword) - 1]);
  for (char& c : word) c = static_cast<char>(std::toupper(c));
  expected(word);
}

void Parser::expect(TokenKind kind, std::string_view what) {
  if (!accept(kind)) expected(what);
}

void Parser::expected(std::string_view what) const {
  // A string is not quoted back: it may be a password.
  const auto describe = [this](const Token& token) -> std::string {
    if (token.kind == TokenKind::end) return "the end";
    if (token.kind == TokenKind::string) return "a string";
    return fmt::format("\"{}\"", utf8::prefix(out_.text(token.span), 40));
  };
  const std::string after = next_ == 0 ? "" : " after " + describe(tokens_[next_ - 1]);
  refuse_text(out_, peek().span, fmt::format("expected {}{}, found {}", what, after, describe(peek())));
}

bool Parser::at_name() const {
  if (at(TokenKind::string)) return grammar_.string_names;
  return peek().is_name() && !at(grammar_.reserved);
}

std::string_view Parser::name(std::string_view what) {
  if (at_name()) return any_name(what);
  if (at(TokenKind::word)) expected(fmt::format("{} (a reserved word needs quotes)", what));
  expected(what);
}

std::string_view Parser::any_name(std::string_view what) {
  if (peek().is_name()) return tokens_[advance()].value;
  if (!at(TokenKind::string) || !grammar_.string_aliases) expected(what);
  return unquote(out_, tokens_[advance()].span);
}

Parser::QualifiedName Parser::qualified_name(std::string_view what) {
  QualifiedName result;
  result.span.begin = peek().span.begin;
  result.name = name(what);
  for (int parts = 1; at(TokenKind::dot) && !at(TokenKind::star, 1); ++parts) {
    if (parts == 4) expected("a name of fewer parts");
    advance();
    result.catalog = std::exchange(result.schema, result.name);
    result.name = any_name("a name");
  }
  result.last_token = next_ - 1;
  result.span.end = tokens_[result.last_token].span.end;
  return result;
}

/// `(a, b)`, where a name may have a type, or SQLite's collation and order.
void Parser::names() {
  const Mark start = mark();
  expect(TokenKind::open, "\"(\"");
  do {
    if (!at_name()) name("a column name");
    leaf(NodeKind::name);
    if (peek().is_name() && !at("collate"_kw)) advance(type_end(next_) - next_);
    if (accept("collate"_kw)) qualified_name("a collation");
  } while (accept(TokenKind::comma));
  expect(TokenKind::close, "\",\" or \")\"");
  finish(NodeKind::names, start);
}

/// `resolve_names` numbers it.
void Parser::add_placeholder() {
  out_.placeholders.push_back({.span = peek().span});
  leaf(NodeKind::placeholder, count(out_.placeholders) - 1);
}

}  // namespace sluice::sql
