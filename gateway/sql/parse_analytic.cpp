// Queries and clauses beyond the standard's: DuckDB's, and the commonest of SQL Server and Oracle.
#include "sql/builtin_lists.hpp"
#include "sql/lexer.hpp"
#include "sql/parser.hpp"

namespace sluice::sql {

/// `FROM t [SELECT a] ...`
void Parser::from_first() {
  const Scoped own_scope(scope_, open_scope());
  const Mark start = mark();
  from(true);
  if (at("select"_kw)) {
    select_list();
  } else {
    // It gives every column, like `SELECT *`.
    out_.columns.push_back({{}, {}, {}, true, tokens_[start.token].span, scope_});
  }
  select_clauses(start);
}

/// DESCRIBE, SHOW or SUMMARIZE, which DuckDB takes wherever it takes a query.
void Parser::table_report() {
  constexpr std::string_view listings = "__show_tables_expanded databases schemas tables variables";
  const Mark start = mark();
  advance();
  if (at("select"_kw) || at("with"_kw) || at("table"_kw) || at(TokenKind::open) ||
      at(grammar_.query_starts) || (at("values"_kw) && at(TokenKind::open, 1))) {
    return query();
  }
  const Scoped own_scope(scope_, open_scope());
  if (accept("all"_kw) || at_statement_end() || at(TokenKind::close)) {
    out_.lists_metadata = true;
    accept("tables"_kw);
  } else if (accept("tables"_kw, "from"_kw)) {
    out_.lists_metadata = true;
    qualified_name("a schema");
  } else {
    const Mark table_start = mark();
    const QualifiedName table_name = table_or_file();
    if (lists_word(listings, table_name.name)) out_.lists_metadata = true;
    plain_table(table_start, table_name);
  }
  finish(NodeKind::show, start);
  block_scope_ = scope_;
}

/// `PIVOT t ON a USING sum(b) GROUP BY c`, and `UNPIVOT t ON a, b INTO NAME n VALUE v`.
void Parser::pivot_query() {
  const Scoped own_scope(scope_, open_scope());
  const Mark start = mark();
  const bool unpivots = at("unpivot"_kw) || at("pivot_longer"_kw);
  advance();
  const Mark from_start = mark();
  joined_tables();
  finish(NodeKind::from, from_start);
  if (accept("on"_kw)) {
    if (unpivots) {
      outputs();
    } else {
      do {
        pivot_columns();
      } while (another_item());
    }
  }
  if (unpivots && at("into"_kw) && at("name"_kw, 1)) {
    // This INTO names columns of the result. As a plain word, the token scan does not take it for a write.
    tokens_[advance(2)].keyword = Keyword::none;
    any_name("a column name");
    if (!accept("values"_kw)) expect("value"_kw);
    do {
      any_name("a column name");
    } while (another_item());
  }
  if (accept("using"_kw)) outputs();
  if (at("group"_kw)) group_by();
  finish(NodeKind::select, start, start.token, scope_);
  block_scope_ = scope_;
}

/// Any number of `PIVOT (sum(a) FOR b IN (...))` and `UNPIVOT (a FOR b IN (...))` after a table.
void Parser::pivot_clauses() {
  static constexpr KeywordSet words("pivot unpivot");
  static constexpr KeywordSet null_treatments("exclude include");
  while (at(words)) {
    const auto level = descend();
    const Mark start = mark();
    advance();
    accept(null_treatments, "nulls"_kw);
    expect(TokenKind::open, "\"(\"");
    outputs();
    expect("for"_kw);
    do {
      pivot_columns();
    } while (!at(TokenKind::close) && !at("group"_kw));
    if (at("group"_kw)) group_by();
    expect_close();
    FromItem item{.kind = FromItem::Kind::subquery, .name = {}};
    alias(item);
    finish_item(NodeKind::derived_table, start, item);
  }
}

/// `a`, `a IN (1 AS one, 2)`, `a IN (query)` or `a IN an_enum`.
void Parser::pivot_columns() {
  expression(Precedence::other);
  if (!accept("in"_kw)) {
    seeks_pivot_values_ = true;
    return;
  }
  if (peek().opens_query) {
    seeks_pivot_values_ = pivots_miss_ctes_ = true;
    return subquery();
  }
  if (!accept(TokenKind::open)) {
    name("a list of values");
    return;
  }
  outputs();
  expect_close();
}

/// `10%`, `10 ROWS (reservoir, 1)` or `system(10 PERCENT) REPEATABLE (1)`.
void Parser::sample() {
  if (peek().is_name()) advance();
  const bool enclosed = accept(TokenKind::open);
  expect(TokenKind::number, "the size of the sample");
  if (peek().is_symbol("%") || at("percent"_kw) || at("rows"_kw)) advance();
  if (enclosed) expect_close();
  if (!enclosed || accept("repeatable"_kw)) advance(modifiers_end(next_) - next_);
}

/// `TOP 5` or `TOP (?) PERCENT WITH TIES`, if it comes next.
void Parser::top() {
  if (!at("top"_kw) ||
      (!at(TokenKind::number, 1) && !at(TokenKind::open, 1) && !at(TokenKind::placeholder, 1)))
    return;
  const Mark start = mark();
  advance();
  const std::size_t placeholders = out_.placeholders.size();
  operand();
  if (out_.placeholders.size() == placeholders + 1) out_.placeholders.back().counts_rows = true;
  // Where TOP is no keyword, `top(x) FROM` calls a function.
  if (at_list_end() || at(TokenKind::comma) || at("as"_kw)) expected("what to select");
  accept("percent"_kw);
  accept("with"_kw, "ties"_kw);
  finish(NodeKind::limit, start);
}

/// SQL Server's `WITH (NOLOCK)`, and no hint that takes a lock.
void Parser::lock_hints() {
  constexpr std::string_view harmless =
      "forcescan forceseek noexpand nolock nowait readcommitted readpast readuncommitted";
  if (!accept("with"_kw, TokenKind::open)) return;
  do {
    if (!lists_word(harmless, peek().value)) expected("NOLOCK or another hint that takes no lock");
    advance();
  } while (accept(TokenKind::comma));
  expect_close();
}

Parser::QualifiedName Parser::table_or_file() {
  if (!grammar_.file_tables) return qualified_name("a table name");
  if (!at(TokenKind::string)) {
    const QualifiedName table_name = qualified_name("a table name");
    // DuckDB's views of its catalog are in the users' own schema.
    for (const std::string_view prefix : {"duckdb_", "pragma_", "sqlite_"}) {
      if (table_name.name.starts_with(prefix)) out_.lists_metadata = true;
    }
    return table_name;
  }
  QualifiedName file = single_name();
  if (file.name[0] != '\'' || file.name.find_first_of("\r\n") != std::string_view::npos ||
      at(TokenKind::open, 1)) {
    expected("a table, or a file's name in plain quotes");
  }
  file.name = unquote(out_, tokens_[advance()].span);
  return file;
}

}  // namespace sluice::sql
