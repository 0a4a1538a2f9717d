#include "base/text.hpp"
#include "sql/builtin_lists.hpp"
#include "sql/parser.hpp"

namespace sluice::sql {
namespace {

constexpr KeywordSet interval_units(
    "day day_hour day_microsecond day_minute day_second hour hour_microsecond hour_minute hour_second "
    "microsecond minute minute_microsecond minute_second month quarter second second_microsecond week year "
    "year_month centuries century days decade decades hours microseconds millennia millennium millisecond "
    "milliseconds minutes months quarters seconds weeks years");
constexpr KeywordSet composite_types("map row struct union");
constexpr KeywordSet quantifiers("all any some");

bool ends_operand(const Token& token) {
  static constexpr KeywordSet words("as from in is");
  return token.kind == TokenKind::comma || token.kind == TokenKind::close || token.kind == TokenKind::end ||
         token.is_symbol("=") || words.has(token.keyword);
}

bool introduces_character_set(std::string_view word) {
  constexpr std::string_view sets =
      "armscii8 ascii big5 binary cp1250 cp1251 cp1256 cp1257 cp850 cp852 cp866 cp932 dec8 eucjpms euckr "
      "gb18030 gb2312 gbk geostd8 greek hebrew hp8 keybcs2 koi8r koi8u latin1 latin2 latin5 latin7 macce "
      "macroman sjis swe7 tis620 ucs2 ujis utf16 utf16le utf32 utf8 utf8mb3 utf8mb4";
  return word.starts_with('_') && lists_word(sets, to_lower(word.substr(1)));
}

}  // namespace

bool Parser::at_operand() const {
  static constexpr KeywordSet openers("array binary case cast collation exists interval lambda match not");
  switch (peek().kind) {
    case TokenKind::word:
      return !at(grammar_.reserved) || at(grammar_.constants) || at(openers) ||
             (at(grammar_.callable) && at(TokenKind::open, 1));
    case TokenKind::symbol:
      return peek().value != "=>" && peek().value != ":=";
    case TokenKind::quoted_name:
    case TokenKind::string:
    case TokenKind::number:
    case TokenKind::placeholder:
    case TokenKind::variable:
    case TokenKind::open:
    case TokenKind::open_brace:
      return true;
    case TokenKind::open_bracket:
      return grammar_.nested_values;
    case TokenKind::star:
      return grammar_.star_operands;
    default:
      return false;
  }
}

void Parser::operand() {
  if (nested_operand()) return;
  const Mark start = mark();
  switch (peek().kind) {
    case TokenKind::string:
      return grammar_.string_names && at(TokenKind::dot, 1) ? named_operand() : literal();
    case TokenKind::number:
      return leaf(NodeKind::literal);
    case TokenKind::placeholder:
      return add_placeholder();
    case TokenKind::variable:
      return leaf(NodeKind::variable);
    case TokenKind::open:
      return parenthesized();
    case TokenKind::open_brace:
      // An ODBC escape, such as {d '2024-01-02'} or {fn now()}.
      advance();
      any_name("the escape's kind");
      expression();
      expect(TokenKind::close_brace, "\"}\"");
      finish(NodeKind::form, start);
      return;
    case TokenKind::word:
      if (peek().keyword != Keyword::none && keyword_operand()) return;
      [[fallthrough]];
    case TokenKind::quoted_name:
      if (!typed_literal()) named_operand();
      return;
    default:
      expected("an expression");
  }
}

void Parser::literal() {
  const Mark start = mark();
  advance();
  while (grammar_.lexicon.double_quoted_strings && accept(TokenKind::string)) continue;
  finish(NodeKind::literal, start);
}

bool Parser::keyword_operand() {
  const Mark start = mark();
  const bool reserved = at(grammar_.reserved);
  const bool before_open = at(TokenKind::open, 1);
  const bool before_query = peek(1).opens_query;
  if (at("case"_kw)) {
    case_();
  } else if (at("interval"_kw) && grammar_.interval_operands && (reserved || !ends_operand(peek(1)))) {
    interval();
  } else if ((at("exists"_kw) && before_open) || (at("array"_kw) && before_query && reserved)) {
    advance();
    subquery();
    finish(NodeKind::form, start);
  } else if (at(quantifiers) && before_open && (reserved || before_query)) {
    advance();
    parenthesized();
    finish(NodeKind::form, start);
  } else if (at("array"_kw) && at(TokenKind::open_bracket, 1)) {
    advance();
    array_elements();
  } else if (at("binary"_kw) && reserved && !at(grammar_.callable)) {
    advance();
    expression(Precedence::collation);
    finish(NodeKind::prefix, start);
  } else if (at("match"_kw) && reserved) {
    advance();
    before_open ? parenthesized() : expressions();
    expect("against"_kw);
    arguments("against"_kw);
    finish(NodeKind::form, start);
  } else if (reserved && accept("collation"_kw, "for"_kw)) {
    arguments("collation"_kw);
    finish(NodeKind::form, start);
  } else if (accept("next"_kw, "value"_kw, "for"_kw) || accept("previous"_kw, "value"_kw, "for"_kw)) {
    qualified_name("a sequence");
    finish(tokens_[start.token].keyword == "next"_kw ? NodeKind::next_value : NodeKind::form, start);
  } else if (before_open && (at(grammar_.callable) || at(grammar_.constants))) {
    const QualifiedName function = single_name();
    advance();
    call(start, function, Spelling::call);
  } else if (at(grammar_.constants) && !at(TokenKind::dot, 1)) {
    leaf(NodeKind::literal);
  } else if (reserved) {
    expected("an expression (a reserved word needs quotes to be a name)");
  } else {
    return false;
  }
  return true;
}

void Parser::named_operand() {
  const Mark start = mark();
  const QualifiedName operand_name = qualified_name("an expression");
  // Oracle's mark of an outer join.
  if (grammar_.vendor_clauses && at(TokenKind::open) && peek(1).is_symbol("+") && at(TokenKind::close, 2))
    advance(3);
  if (at(TokenKind::open)) return call(start, operand_name, Spelling::call);

  ColumnRef column{
      operand_name.catalog, operand_name.schema, operand_name.name, false, operand_name.span, scope_};
  if (accept(TokenKind::dot, TokenKind::star)) {
    column = {column.table, column.name, {}, true, {column.span.begin, tokens_[next_ - 1].span.end}, scope_};
  } else if (!column.table.empty() && grammar_.field_calls) {
    out_.calls.push_back({{}, column.name, column.span, Spelling::field, 1});
  }
  out_.columns.push_back(column);
  finish(NodeKind::column, start, next_ - 1, count(out_.columns) - 1);
  if (column.star && grammar_.star_operands) star_options();
}

void Parser::star() {
  out_.columns.push_back({{}, {}, {}, true, peek().span, scope_});
  leaf(NodeKind::column, count(out_.columns) - 1);
}

void Parser::parenthesized() {
  if (peek().opens_query && !(in_upsert_ && at("values"_kw, 1))) return subquery();
  const Mark start = mark();
  advance();
  expressions();
  expect(TokenKind::close, "\")\" or an operator");
  finish(NodeKind::row, start);
}

void Parser::array_elements() {
  const auto level = descend();
  const Mark start = mark();
  advance();
  if (!at(TokenKind::close_bracket)) {
    do {
      at(TokenKind::open_bracket) ? array_elements() : expression();
    } while (accept(TokenKind::comma));
  }
  expect(TokenKind::close_bracket, "\",\" or \"]\"");
  finish(NodeKind::array, start);
}

void Parser::case_() {
  const Mark start = mark();
  advance();
  if (!at("when"_kw)) expression();
  do {
    const Mark when = mark();
    expect("when"_kw);
    expression();
    expect("then"_kw);
    expression();
    finish(NodeKind::when, when);
  } while (at("when"_kw));
  if (accept("else"_kw)) expression();
  expect("end"_kw);
  finish(NodeKind::case_, start);
}

/// `INTERVAL expression unit`, and MySQL's function `INTERVAL(a, b)`.
void Parser::interval() {
  const Mark start = mark();
  advance();
  expression();
  advance(interval_fields_end(next_) - next_);
  finish(NodeKind::interval, start);
}

/// `DATE '2024-01-02'`, `_utf8mb4'text'` and their like.
bool Parser::typed_literal() {
  static constexpr KeywordSet temporal("date time timestamp");
  if (grammar_.nested_values && at(composite_types)) return false;
  Index end = next_ + 1;
  if (grammar_.typed_literals || (grammar_.interval_operands && at(temporal) && !at(TokenKind::open, 1))) {
    end = type_end(next_);
    if (tokens_[end].kind != TokenKind::string) return false;
  } else if (!grammar_.lexicon.loose_names || !at(TokenKind::word) ||
             !introduces_character_set(peek().value) ||
             (!at(TokenKind::string, 1) && !at(TokenKind::number, 1))) {
    return false;
  }
  const Mark start = mark();
  const bool is_interval = at("interval"_kw);
  advance(end - next_);
  finish(NodeKind::type, start);
  literal();
  if (is_interval) advance(interval_fields_end(next_) - next_);
  finish(is_interval ? NodeKind::interval : NodeKind::cast, start);
  return true;
}

/// The token after the type whose first name is at `token`.
Index Parser::type_end(Index token) const {
  static constexpr KeywordSet varies("bit char character nchar");
  static constexpr KeywordSet zoned("time timestamp");
  const auto take = [&](Keyword wanted) {
    if (token_at(token).keyword != wanted) return false;
    ++token;
    return true;
  };
  if (token_at(token).keyword == "national"_kw && varies.has(token_at(token + 1).keyword)) ++token;
  const Keyword word = token_at(token++).keyword;
  while (token_at(token).kind == TokenKind::dot && token_at(token + 1).is_name()) token += 2;
  if (word == "double"_kw) take("precision"_kw);
  if (varies.has(word)) take("varying"_kw);
  if (grammar_.nested_values && composite_types.has(word) && token_at(token).kind == TokenKind::open) {
    const Index close = tokens_[token].partner;
    const auto is_value = [](const Token& t) { return t.opens_query || t.kind == TokenKind::placeholder; };
    if (std::none_of(tokens_ + token, tokens_ + close, is_value)) token = close + 1;
  }
  token = modifiers_end(token);
  if (word == "interval"_kw) token = interval_fields_end(token);
  if (zoned.has(word) && token_at(token + 1).keyword == "time"_kw &&
      token_at(token + 2).keyword == "zone"_kw && (take("with"_kw) || take("without"_kw))) {
    token += 2;
  }
  take("array"_kw);
  while (token_at(token).kind == TokenKind::open_bracket) {
    const Index close = token + (token_at(token + 1).kind == TokenKind::number ? 2 : 1);
    if (token_at(close).kind != TokenKind::close_bracket) break;
    token = close + 1;
  }
  return token;
}

/// The token after parentheses at `token` that hold only names and constants; else `token`.
Index Parser::modifiers_end(Index token) const {
  if (token_at(token).kind != TokenKind::open || tokens_[token].opens_query) return token;
  for (Index i = token + 1; i < tokens_[token].partner; ++i) {
    const Token& inner = tokens_[i];
    if (!inner.is_name() && inner.kind != TokenKind::number && inner.kind != TokenKind::string &&
        inner.kind != TokenKind::comma && !inner.is_symbol("-") && !inner.is_symbol("+")) {
      return token;
    }
  }
  return tokens_[token].partner + 1;
}

Index Parser::interval_fields_end(Index token) const {
  if (!interval_units.has(token_at(token).keyword)) return token;
  token = modifiers_end(token + 1);
  const bool range = token_at(token).keyword == "to"_kw && interval_units.has(token_at(token + 1).keyword);
  return range ? modifiers_end(token + 2) : token;
}

void Parser::type() {
  const Mark start = mark();
  if (!peek().is_name() || at("select"_kw) || at("from"_kw) || at("into"_kw)) expected("a type");
  advance(type_end(next_) - next_);
  finish(NodeKind::type, start);
}

}  // namespace sluice::sql
