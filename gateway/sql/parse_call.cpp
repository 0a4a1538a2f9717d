#include "base/text.hpp"
#include "sql/parser.hpp"

namespace sluice::sql {
namespace {

/// Words that would start or join a query. No call's own syntax has them, so none is ever passed over.
constexpr KeywordSet query_only_words("except having intersect into join select table union where");

constexpr KeywordSet before_operand(
    "all both default distinct escape for from in leading limit offset passing path placing ref separator "
    "similar trailing value variadic");

}  // namespace

void Parser::call(Mark start, const QualifiedName& function, Spelling spelling) {
  const Keyword form = form_of(function, spelling);
  if (form != Keyword::none) {
    arguments(form);
    call_suffixes(function);
    finish(NodeKind::form, start, function.last_token);
    return;
  }
  const bool has_arguments = at(TokenKind::open);
  const bool quoted = tokens_[function.last_token].kind != TokenKind::word;
  const Index entry = count(out_.calls);
  out_.calls.push_back({.schema = function.schema,
                        .name = function.name,
                        .span = function.span,
                        .spelling = spelling,
                        .bypasses_builtin = grammar_.stored_function_fallback && quoted,
                        .spaced = has_arguments && peek().span.begin != function.span.end});
  std::uint32_t operands = has_arguments ? arguments(Keyword::none) : 0;
  if (spelling == Spelling::call) operands += call_suffixes(function);
  out_.calls[entry].arguments = operands;
  if (grammar_.method_calls && !function.schema.empty()) {
    // What looks like its schema may be its first argument, or the catalog.
    out_.calls.push_back({{}, function.name, function.span, spelling, operands + 1});
  }
  finish(NodeKind::call, start, function.last_token, entry);
}

Keyword Parser::form_of(const QualifiedName& function, Spelling spelling) const {
  const Keyword word = tokens_[function.last_token].keyword;
  if (word == Keyword::none || !at(TokenKind::open)) return Keyword::none;
  if (spelling == Spelling::table_function && grammar_.table_forms.has(word)) return word;
  if (grammar_.tight_forms.has(word) && peek().span.begin != function.span.end) return Keyword::none;
  for (const FormsSince& forms : grammar_.forms) {
    if (forms.version <= out_.syntax.server_version && forms.words.has(word)) return word;
  }
  return Keyword::none;
}

/// Reads any call's parentheses as operands with words between them, so that it need not know each function's
/// own syntax. Every parenthesis within is parsed, so no call or subquery can hide here. Returns the number
/// of operands.
std::uint32_t Parser::arguments(Keyword form, bool defines_columns) {
  const bool holds_query =
      peek().opens_query && !at(TokenKind::open, 1) && !(in_upsert_ && at("values"_kw, 1));
  const Keyword word = token_at(next_ - 1).keyword;
  expect(TokenKind::open, "\"(\"");
  std::uint32_t operands = 0;
  bool wants_operand = !holds_query;
  if (holds_query) {
    const Mark start = mark();
    query();
    finish(NodeKind::subquery, start);
    ++operands;
  } else if (at(TokenKind::star) && (!grammar_.star_operands || at(TokenKind::close, 1))) {
    advance();
    wants_operand = false;
  } else {
    leading_words(word);
  }

  for (bool starts_element = true; !accept(TokenKind::close);) {
    if (std::exchange(starts_element, false) && defines_columns) {
      column_definition();
      wants_operand = false;
    } else if (accept(TokenKind::comma)) {
      starts_element = wants_operand = true;
      if (form == "convert"_kw) cast_target();
      if (form == "normalize"_kw && at(TokenKind::word)) advance();
    } else if (!wants_operand && accept("columns"_kw)) {
      if (at(TokenKind::open)) {
        const auto level = descend();
        arguments("columns"_kw, true);
      } else {
        starts_element = defines_columns = true;
      }
    } else if (at_operand() && (wants_operand || !at_connective(form))) {
      argument(word);
      ++operands;
      wants_operand = false;
    } else {
      wants_operand = connective(word);
    }
  }
  return operands;
}

/// Takes the first words of a call if they are no operand, as in `EXTRACT(year FROM x)`.
void Parser::leading_words(Keyword function) {
  static constexpr KeywordSet with_unit("get_format timestampadd timestampdiff");
  static constexpr KeywordSet with_xml_kind("xmlparse xmlserialize");
  static constexpr KeywordSet xml_kinds("content document");
  if (function == "extract"_kw && peek().is_name() && at("from"_kw, 1)) advance();
  // Elsewhere these are not built-in, and their first argument may be a column.
  if (grammar_.interval_operands && with_unit.has(function) && at(TokenKind::word) &&
      at(TokenKind::comma, 1)) {
    advance();
  }
  if (with_xml_kind.has(function)) accept(xml_kinds);
  if ((function == "xmlelement"_kw || function == "xmlpi"_kw) && at("name"_kw) && peek(1).is_name())
    advance(2);
}

void Parser::argument(Keyword function) {
  if (!grammar_.lexicon.variables && peek().is_name() &&
      (peek(1).is_symbol("=>") || peek(1).is_symbol(":="))) {
    advance(2);
  }
  // In POSITION(a IN (b)), IN is no operator.
  const bool before_in = function == "position"_kw && token_at(next_ - 1).kind == TokenKind::open;
  expression(before_in ? Precedence::other : Precedence::assignment);
}

/// Whether the word that follows an operand is syntax. In a plain call, an unknown one counts as a column.
bool Parser::at_connective(Keyword form) const {
  if (!at(TokenKind::word) || at(TokenKind::dot, 1)) return false;
  if (at(TokenKind::open, 1)) return at(before_operand);
  return form != Keyword::none || peek().keyword != Keyword::none;
}

/// Takes what stands between operands. Returns whether an operand is to follow.
bool Parser::connective(Keyword function) {
  static constexpr KeywordSet before_phrase("boolean natural");
  if (accept(TokenKind::colon)) return true;
  if (at("order"_kw)) {
    order_by();
    return false;
  }
  if (accept("as"_kw) || accept("returning"_kw)) {
    function == "cast"_kw && !grammar_.nested_values ? cast_target() : type();
    return false;
  }
  if (accept("using"_kw)) {
    any_name("a character set");
    return false;
  }
  const bool may_be_a_call = at(TokenKind::open, 1) && !at(before_operand);
  if (!at(TokenKind::word) || at(query_only_words) || may_be_a_call) expected("an argument, \",\" or \")\"");
  if (accept("passing"_kw, "by"_kw) || accept("for"_kw, "ordinality"_kw) || accept("in"_kw, before_phrase)) {
    return false;
  }
  return before_operand.has(tokens_[advance()].keyword);
}

/// The name and type of a column of JSON_TABLE or XMLTABLE.
void Parser::column_definition() {
  if (accept("nested"_kw, "path"_kw) || (at(TokenKind::string, 1) && accept("nested"_kw))) return;
  if (!peek().is_name()) expected("a column name");
  leaf(NodeKind::name);
  if (!at("for"_kw)) type();
}

/// A type of any number of words, up to the closing parenthesis.
void Parser::cast_target() {
  const Mark start = mark();
  while ((peek().is_name() && !at(query_only_words)) || at(TokenKind::string))
    advance(type_end(next_) - next_);
  if (!at(TokenKind::close)) expected("a type and \")\"");
  finish(NodeKind::type, start);
}

/// Returns the number of keys of WITHIN GROUP.
std::uint32_t Parser::call_suffixes(const QualifiedName& function) {
  static constexpr KeywordSet ends("first last");
  static constexpr KeywordSet null_treatments("ignore respect");
  std::uint32_t keys = 0;
  if (accept("within"_kw, "group"_kw, TokenKind::open)) {
    if (!at("order"_kw)) expected("ORDER BY");
    keys = order_by();
    expect_close();
  }
  if (accept("filter"_kw, TokenKind::open)) {
    if (!at("where"_kw) && !grammar_.shorthands) expected("WHERE");
    at("where"_kw) ? clause("where"_kw, NodeKind::where) : expression();
    expect_close();
  }
  if (equal_ignoring_case(function.name, "nth_value")) accept("from"_kw, ends);
  accept(null_treatments, "nulls"_kw);
  if (at("over"_kw) && at(TokenKind::open, 1)) {
    advance();
    window();
  } else if (at("over"_kw) && peek(1).is_name() && !at(grammar_.reserved, 1)) {
    advance();
    leaf(NodeKind::window);
  }
  return keys;
}

}  // namespace sluice::sql
