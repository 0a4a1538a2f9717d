#include "base/text.hpp"
#include "sql/builtin_lists.hpp"
#include "sql/parser.hpp"
#include "sql/reports.hpp"

namespace sluice::sql {

StatementKind Parser::show() {
  if (shows_credentials(grammar_, std::span(out_.tokens).subspan(next_ + 1))) {
    return opaque(StatementKind::command);
  }
  static constexpr KeywordSet modifiers("extended full global local session storage");
  static constexpr KeywordSet table_parts("columns fields index indexes keys");
  static constexpr KeywordSet table_kinds("sequence table view");
  static constexpr KeywordSet from_or_in("from in");
  constexpr std::string_view settings =
      "char character charset collation count engines errors plugins privileges status variables warnings";
  const Scoped own_scope(scope_, open_scope());
  const Mark start = mark();
  advance();
  if (!peek().is_name()) expected("what to show");
  while (accept(modifiers)) continue;
  if (grammar_.describes_tables && (accept(table_parts, from_or_in) || accept("create"_kw, table_kinds))) {
    const Mark table_start = mark();
    QualifiedName table_name = qualified_name("a table name");
    if (accept(from_or_in)) table_name.schema = name("a database name");
    plain_table(table_start, table_name);
  } else {
    out_.lists_metadata = grammar_.describes_tables && !lists_word(settings, to_lower(peek().value));
  }
  // SQL Server takes SHOW for a procedure, fails to find it, and runs whatever follows.
  const auto starts_statement = [this] {
    return grammar_.lexicon.cautious && at(grammar_.reserved) && !at(from_or_in) && !at("like"_kw) &&
           !at("all"_kw);
  };

  while (!at_statement_end() && !at("where"_kw)) {
    const bool counts = equal_ignoring_case(peek().value, "count") && at(TokenKind::star, 2);
    if (at(TokenKind::open, 1) && (counts || (at(grammar_.constants) && at(TokenKind::close, 2)))) {
      advance(counts ? 3 : 2);
      expect_close();
    } else if (starts_statement() || at(TokenKind::open) || at("select"_kw) || at("into"_kw) ||
               peek().is_symbol(":=")) {
      expected("the rest of the SHOW statement");
    } else if (at(TokenKind::placeholder)) {
      add_placeholder();
    } else {
      advance();
    }
  }
  clause("where"_kw, NodeKind::where);
  finish(NodeKind::show, start);
  return StatementKind::show;
}

/// What follows DESCRIBE or EXPLAIN if it is no statement.
StatementKind Parser::describe(Mark start) {
  const Scoped own_scope(scope_, open_scope());
  if (accept("for"_kw)) {
    expect("connection"_kw);
    expect(TokenKind::number, "a connection's number");
    out_.lists_metadata = true;
  } else {
    const Mark table_start = mark();
    plain_table(table_start, qualified_name("a table name"));
    if (at_name() || at(TokenKind::string)) advance();
  }
  finish(NodeKind::show, start);
  return StatementKind::show;
}

StatementKind Parser::pragma() {
  const bool qualified = at(TokenKind::dot, 2);
  const Index name_at = qualified ? 3 : 1;
  const PragmaKind kind = pragma_kind(peek(name_at).value);
  const bool assigns = peek(name_at + 1).is_symbol("=");
  const bool has_argument = assigns || at(TokenKind::open, name_at + 1);
  if (kind == PragmaKind::unlisted || (kind == PragmaKind::setting && has_argument)) {
    return opaque(StatementKind::command);
  }
  const Scoped own_scope(scope_, open_scope());
  const Mark start = mark();
  advance();
  QualifiedName table_name = qualified_name("a pragma");
  out_.lists_metadata = kind == PragmaKind::listing;
  if (has_argument) {
    advance();
    const Mark table_start = mark();
    table_name.span = peek().span;
    table_name.name = at(TokenKind::number) ? tokens_[advance()].value : any_name("a name");
    if (kind == PragmaKind::table) plain_table(table_start, table_name);
    if (!assigns) expect_close();
  }
  finish(NodeKind::show, start);
  return StatementKind::show;
}

}  // namespace sluice::sql
