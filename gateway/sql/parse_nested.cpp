// DuckDB's operands: lists, structs, maps, lambdas, stars and chained calls.
#include "sql/parser.hpp"

namespace sluice::sql {

/// Takes one, if one comes next.
bool Parser::nested_operand() {
  const Mark start = mark();
  if (grammar_.star_operands && at(TokenKind::star)) {
    if (at("columns"_kw, 1) && at(TokenKind::open, 2)) {
      advance();
      return false;
    }
    star();
    star_options();
    return true;
  }
  if (!grammar_.nested_values) return false;
  if (at(TokenKind::open_bracket)) {
    list();
  } else if (accept(TokenKind::open_brace) || accept("map"_kw, TokenKind::open_brace)) {
    entries(start);
  } else if (accept("lambda"_kw)) {
    do {
      name("a parameter's name");
    } while (accept(TokenKind::comma));
    expect(TokenKind::colon, "\":\"");
    expression();
    finish(NodeKind::form, start);
  } else {
    return false;
  }
  return true;
}

/// `[a, b]` or `[f(x) FOR x IN list IF condition]`.
void Parser::list() {
  const Mark start = mark();
  advance();
  if (!at(TokenKind::close_bracket)) expressions();
  if (accept("for"_kw)) {
    do {
      name("a variable's name");
    } while (accept(TokenKind::comma));
    expect("in"_kw);
    expression();
    if (accept("if"_kw)) expression();
  }
  expect(TokenKind::close_bracket, "\",\" or \"]\"");
  finish(NodeKind::array, start);
}

/// Those of a struct or a map, from the token after its `{`.
void Parser::entries(Mark start) {
  while (!at(TokenKind::close_brace)) {
    if (!peek().is_name() || !at(TokenKind::colon, 1)) {
      expression();
    } else {
      advance();
    }
    expect(TokenKind::colon, "\":\"");
    expression();
    if (!accept(TokenKind::comma)) break;
  }
  expect(TokenKind::close_brace, "\",\" or \"}\"");
  finish(NodeKind::form, start);
}

/// EXCLUDE, REPLACE and RENAME after a star.
void Parser::star_options() {
  static constexpr KeywordSet options("exclude rename replace");
  while (at(options) || (at("except"_kw) && at(TokenKind::open, 1) && !peek(1).opens_query)) {
    const Mark start = mark();
    advance();
    if (accept(TokenKind::open)) {
      outputs();
      expect_close();
    } else {
      expression();
      if (tokens_[start.token].keyword != "exclude"_kw && accept("as"_kw)) any_name("a column name");
    }
    finish(NodeKind::form, start);
  }
}

/// A field, a star or a call, from the token after the dot.
void Parser::method(Mark start) {
  const Index word = next_;
  if (accept(TokenKind::star)) {
    star_options();
  } else {
    const QualifiedName function = single_name();
    if (!peek().is_name()) expected("a field's or a function's name");
    advance();
    if (at(TokenKind::open)) return call(start, function, Spelling::call);
  }
  finish(NodeKind::field, start, word);
}

}  // namespace sluice::sql
