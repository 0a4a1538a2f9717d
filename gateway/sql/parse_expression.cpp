#include "sql/builtin_lists.hpp"
#include "sql/parser.hpp"

namespace sluice::sql {
namespace {

constexpr Precedence tighter(Precedence precedence) {
  return static_cast<Precedence>(static_cast<std::uint8_t>(precedence) + 1);
}

/// That of an operator of standard SQL, which no catalog is asked about; else `none`.
Precedence standard_precedence(std::string_view symbol) {
  if (symbol.size() == 1) {
    const char c = symbol[0];
    if (c == '=' || c == '<' || c == '>') return Precedence::comparison;
    if (c == '+' || c == '-') return Precedence::sum;
    if (c == '*' || c == '/' || c == '%') return Precedence::product;
  }
  if (symbol == "<=" || symbol == ">=" || symbol == "<>" || symbol == "!=") return Precedence::comparison;
  return symbol == "||" ? Precedence::other : Precedence::none;
}

}  // namespace

void Parser::expressions() {
  do {
    expression();
  } while (another_item());
}

void Parser::expression(Precedence loosest) {
  const auto level = descend();
  const Mark start = mark();
  if (accept("not"_kw)) {
    expression(Precedence::negation);
    finish(NodeKind::negation, start);
  } else if (at(TokenKind::symbol) || at_explicit_operator()) {
    const bool custom = grammar_.lexicon.custom_operators && infix_precedence() == Precedence::other;
    if (!custom && !lists_word("- + ~ !", peek().value)) expected("an expression");
    operator_name(1);
    expression(custom ? Precedence::sum : Precedence::sign);
    finish(NodeKind::prefix, start);
  } else {
    operand();
  }
  for (Precedence next = infix_precedence(); next >= loosest; next = infix_precedence()) infix(start, next);
}

bool Parser::at_explicit_operator() const {
  return at("operator"_kw) && at(grammar_.infix) && at(TokenKind::open, 1);
}

Precedence Parser::infix_precedence() const {
  const Token& token = peek();
  switch (token.kind) {
    case TokenKind::word:
      if (token.keyword != "not"_kw) return word_precedence(0);
      if (grammar_.is_any_operand && at("null"_kw, 1)) return Precedence::is;
      return word_precedence(1) == Precedence::pattern ? Precedence::pattern : Precedence::none;
    case TokenKind::star:
      return Precedence::product;
    case TokenKind::open_bracket:
      return Precedence::postfix;
    case TokenKind::dot:
      return grammar_.field_calls || grammar_.method_calls ? Precedence::postfix : Precedence::none;
    case TokenKind::placeholder:
      // No operand can stand here, so this `?` is the operator.
      return grammar_.lexicon.custom_operators && token.value == "?" ? Precedence::other : Precedence::none;
    case TokenKind::symbol:
      break;
    default:
      return Precedence::none;
  }
  const std::string_view symbol = token.value;
  if (symbol == "||") return grammar_.double_bar;
  if (const Precedence standard = standard_precedence(symbol); standard != Precedence::none) return standard;
  if (symbol == "&&") return grammar_.double_ampersand;
  if (symbol == "::") return Precedence::postfix;
  if (symbol == "^") return Precedence::power;
  if (symbol == "=>") return Precedence::none;
  if (symbol == ":=") return grammar_.lexicon.variables ? Precedence::assignment : Precedence::none;
  if (grammar_.lexicon.custom_operators) return Precedence::other;
  if (symbol == "==" || symbol == "<=>") return Precedence::comparison;
  return symbol.starts_with("->") ? Precedence::power : Precedence::other;
}

Precedence Parser::word_precedence(std::size_t ahead) const {
  static constexpr KeywordSet everywhere("and at between collate in is or");
  const Keyword word = peek(ahead).keyword;
  if (!everywhere.has(word) && !grammar_.infix.has(word)) return Precedence::none;
  if (word == "isnull"_kw || word == "notnull"_kw) return Precedence::is;

  const auto before = [&](auto next) { return at(next, ahead + 1); };
  const auto only_if = [](bool holds, Precedence precedence) {
    return holds ? precedence : Precedence::none;
  };
  // PostgreSQL takes even these words for a bare alias.
  if (!grammar_.not_column_alias.has(word) &&
      (before("from"_kw) || before(TokenKind::comma) || before(TokenKind::close) || before(TokenKind::end))) {
    return Precedence::none;
  }
  if (word == "and"_kw) return Precedence::conjunction;
  if (word == "or"_kw) return Precedence::disjunction;
  if (word == "xor"_kw) return Precedence::exclusive_or;
  if (word == "is"_kw) return grammar_.field_calls ? Precedence::is : Precedence::comparison;
  if (word == "collate"_kw) return Precedence::collation;
  if (word == "div"_kw || word == "mod"_kw) return Precedence::product;
  if (word == "at"_kw)
    return only_if((before("time"_kw) && at("zone"_kw, ahead + 2)) || before("local"_kw),
                   Precedence::time_zone);
  if (word == "operator"_kw) return only_if(before(TokenKind::open), Precedence::other);
  if (word == "in"_kw)
    return only_if(grammar_.in_table || grammar_.nested_values || before(TokenKind::open),
                   Precedence::pattern);
  if (word == "similar"_kw) return only_if(before("to"_kw), Precedence::pattern);
  if (word == "sounds"_kw) return only_if(before("like"_kw), Precedence::pattern);
  if (word == "member"_kw) return only_if(before("of"_kw) || before(TokenKind::open), Precedence::pattern);
  return Precedence::pattern;
}

void Parser::infix(Mark start, Precedence precedence) {
  const Index word = next_;
  if (precedence == Precedence::postfix) return postfix(start);
  if (precedence == Precedence::conjunction || precedence == Precedence::disjunction) {
    while (infix_precedence() == precedence) {
      advance();
      expression(tighter(precedence));
    }
    finish(precedence == Precedence::conjunction ? NodeKind::conjunction : NodeKind::disjunction, start,
           word);
    return;
  }
  if (at(TokenKind::word) && !at_explicit_operator()) {
    const bool negated = accept("not"_kw);
    word_infix(start, precedence);
    if (negated) finish(NodeKind::negation, start, word);
    return;
  }
  if (at(TokenKind::placeholder)) tokens_[next_].kind = TokenKind::symbol;
  operator_name(2);
  const bool assigns = precedence == Precedence::assignment;
  expression(assigns ? precedence : tighter(precedence));
  finish(assigns ? NodeKind::assignment : NodeKind::infix, start, word);
}

void Parser::word_infix(Mark start, Precedence precedence) {
  static constexpr KeywordSet null_tests("isnull notnull null");
  static constexpr KeywordSet symmetries("asymmetric symmetric");
  const Index word = next_;
  NodeKind kind = NodeKind::infix;
  if (accept("is"_kw)) return is_test(start);
  if (accept(null_tests)) {
    kind = NodeKind::is;
  } else if (accept("in"_kw)) {
    kind = NodeKind::in;
    in_operand();
  } else if (accept("between"_kw)) {
    kind = NodeKind::between;
    if (at(grammar_.reserved)) accept(symmetries);
    expression(Precedence::is);
    expect("and"_kw);
    expression(Precedence::other);
  } else if (accept("collate"_kw)) {
    kind = NodeKind::collate;
    do {
      any_name("a collation");
    } while (accept(TokenKind::dot));
  } else if (!accept("at"_kw, "local"_kw)) {
    if (!accept("at"_kw, "time"_kw, "zone"_kw) && !accept("similar"_kw, "to"_kw) &&
        !accept("sounds"_kw, "like"_kw) && !accept("member"_kw, "of"_kw)) {
      advance();
    }
    expression(tighter(precedence));
    if (precedence == Precedence::pattern && accept("escape"_kw)) expression(Precedence::other);
  }
  finish(kind, start, word);
}

/// From the token after IS.
void Parser::is_test(Mark start) {
  static constexpr KeywordSet truths("false null true");
  static constexpr KeywordSet properties("document normalized unknown");
  static constexpr KeywordSet normal_forms("nfc nfd nfkc nfkd");
  static constexpr KeywordSet json_kinds("array object scalar value");
  static constexpr KeywordSet with_or_without("with without");
  const Index negation = next_;
  const bool negated = accept("not"_kw);
  const Index word = next_;
  if (accept("distinct"_kw, "from"_kw) || grammar_.is_any_operand) {
    expression(Precedence::pattern);
  } else if (accept("json"_kw)) {
    accept(json_kinds);
    if (accept(with_or_without, "unique"_kw)) accept("keys"_kw);
  } else if (!accept(truths) && !accept(properties) && !accept(normal_forms, "normalized"_kw)) {
    expected("NULL, TRUE, FALSE or DISTINCT FROM");
  }
  finish(NodeKind::is, start, word);
  if (negated) finish(NodeKind::negation, start, negation);
}

void Parser::in_operand() {
  const Mark start = mark();
  if (accept(TokenKind::open, TokenKind::close)) {
    finish(NodeKind::row, start);
  } else if (at(TokenKind::open)) {
    parenthesized();
  } else if (grammar_.nested_values) {
    expression(Precedence::other);
  } else {
    const Scoped own_scope(scope_, open_scope());
    const QualifiedName item_name = qualified_name("\"(\" or a table name");
    if (is_table_function(item_name)) {
      table_call(start, item_name);
      finish_item(NodeKind::table_function, start,
                  {.kind = FromItem::Kind::function, .name = item_name.name});
    } else {
      if (at(TokenKind::open)) arguments(Keyword::none);
      plain_table(start, item_name);
    }
  }
}

void Parser::postfix(Mark start) {
  const Index word = advance();
  if (tokens_[word].kind == TokenKind::dot) return grammar_.method_calls ? method(start) : field(start);
  if (tokens_[word].kind == TokenKind::symbol) {
    type();
    finish(NodeKind::cast, start, word);
    return;
  }
  if (!at(TokenKind::colon)) expression();
  while (accept(TokenKind::colon)) {
    if (peek().is_symbol("-") && at(TokenKind::colon, 1)) advance();  // DuckDB's `[:-:-1]`.
    if (!at(TokenKind::close_bracket) && !at(TokenKind::colon)) expression();
  }
  expect(TokenKind::close_bracket, "\"]\"");
  finish(NodeKind::subscript, start, word);
}

void Parser::field(Mark start) {
  const Index word = next_;
  Index entry = no_index;
  if (!accept(TokenKind::star)) {
    entry = count(out_.calls);
    const Span span = peek().span;
    out_.calls.push_back({{}, any_name("a field's name"), span, Spelling::field, 1});
  }
  finish(NodeKind::field, start, word, entry);
}

void Parser::operator_name(std::uint32_t operands) {
  std::string_view schema;
  const bool explicit_name = at_explicit_operator();
  if (explicit_name) {
    for (advance(2); peek().is_name() && at(TokenKind::dot, 1); advance(2)) schema = peek().value;
  }
  if (!at(TokenKind::symbol) && !at(TokenKind::star)) expected("an operator");
  const Token& symbol = tokens_[advance()];
  if (grammar_.lexicon.custom_operators &&
      (explicit_name || standard_precedence(symbol.value) == Precedence::none)) {
    out_.calls.push_back({schema, symbol.value, symbol.span, Spelling::operator_, operands});
  }
  if (explicit_name) expect_close();
}

}  // namespace sluice::sql
