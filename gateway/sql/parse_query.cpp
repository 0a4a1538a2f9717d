#include "sql/parser.hpp"

namespace sluice::sql {
namespace {

constexpr KeywordSet all_or_distinct("all distinct");
constexpr KeywordSet row_or_rows("row rows");
constexpr KeywordSet first_or_last("first last");
constexpr KeywordSet ends_select_list(
    "except fetch for from group having intersect into limit offset on order returning union where window");

}  // namespace

void Parser::query() {
  const auto level = descend();
  const Scoped outer_scope(scope_, scope_);
  const Scoped not_upsert(in_upsert_, false);
  const Mark start = mark();
  if (at("with"_kw)) with();
  query_after_with(start);
}

void Parser::query_after_with(Mark start) {
  set_operations(false);
  const Scoped tail_scope(scope_, block_scope_);
  query_tail();
  block_scope_ = scope_;
  finish(NodeKind::query, start);
}

void Parser::parenthesized_query() {
  expect(TokenKind::open, "\"(\"");
  query();
  expect(TokenKind::close, "\")\" or the query's next clause");
}

void Parser::subquery() {
  const Mark start = mark();
  parenthesized_query();
  finish(NodeKind::subquery, start);
}

/// Leaves `scope_` at the clause's own.
void Parser::with() {
  const Mark start = mark();
  advance();
  const bool recursive = at("recursive"_kw) && !at("as"_kw, 1) && !at(TokenKind::open, 1);
  if (recursive) advance();
  if (recursive || !out_.ctes.empty()) pivots_miss_ctes_ = true;
  scope_ = open_scope(Scope::Kind::with);
  do {
    cte(scope_, recursive ? grammar_.recursive_cte_reach : grammar_.plain_cte_reach);
  } while (accept(TokenKind::comma));
  finish(NodeKind::with, start, start.token, scope_);
}

void Parser::cte(Index owner, CteReach reach) {
  const Mark start = mark();
  const Index self = count(out_.ctes);
  out_.ctes.push_back({.name = name("a name for the CTE"), .scope = owner});
  if (at(TokenKind::open)) names();
  if (grammar_.shorthands && accept("using"_kw, "key"_kw)) names();
  expect("as"_kw);
  if (!accept("materialized"_kw)) accept("not"_kw, "materialized"_kw);
  expect(TokenKind::open, "\"(\"");
  {
    const Index end = reach == CteReach::all ? no_index : reach == CteReach::earlier ? self : self + 1;
    const Scoped body_scope(scope_, partial_scope(owner, 0, end));
    query_or_write();
  }
  expect(TokenKind::close, "\")\" or the query's next clause");

  const auto columns = [this] {
    do {
      name("a column name");
    } while (accept(TokenKind::comma));
  };
  if (accept("search"_kw)) {
    if (!accept("depth"_kw)) expect("breadth"_kw);
    expect("first"_kw);
    expect("by"_kw);
    columns();
    expect("set"_kw);
    name("a column name");
  }
  if (accept("cycle"_kw)) {
    columns();
    if (!accept("restrict"_kw)) {
      expect("set"_kw);
      name("a column name");
      if (accept("to"_kw)) {
        operand();
        expect("default"_kw);
        operand();
      }
      expect("using"_kw);
      name("a column name");
    }
  }
  out_.ctes[self].node = finish(NodeKind::cte, start, start.token, self);
}

/// INTERSECT binds more tightly than UNION and EXCEPT.
void Parser::set_operations(bool only_intersect) {
  const Mark start = mark();
  const auto operand = [&] {
    only_intersect || grammar_.set_operators_are_equal ? query_term() : set_operations(true);
  };
  operand();
  while (at("intersect"_kw) || (!only_intersect && (at("union"_kw) || at("except"_kw) || at_minus()))) {
    const Index word = advance();
    accept(all_or_distinct);
    if (grammar_.shorthands) accept("by"_kw, "name"_kw);
    operand();
    block_scope_ = scope_;
    finish(NodeKind::set_operation, start, word);
  }
}

bool Parser::at_minus() const {
  return grammar_.vendor_clauses && at("minus"_kw) && (at("select"_kw, 1) || peek(1).opens_query);
}

void Parser::query_term() {
  static constexpr KeywordSet reports("desc describe show summarize");
  if (at(grammar_.query_starts))
    return at("from"_kw) ? from_first() : at(reports) ? table_report() : pivot_query();
  if (at("select"_kw)) return select();
  if (at("values"_kw)) return values();
  if (at(TokenKind::open)) {
    const bool has_own_ctes = at("with"_kw, 1);
    parenthesized_query();
    if (has_own_ctes && grammar_.nested_with == NestedWith::replaces_adjacent) block_scope_ = scope_;
    return;
  }
  if (!at("table"_kw)) expected("SELECT");
  const Scoped own_scope(scope_, open_scope());
  const Mark start = mark();
  // `TABLE t` is laid out as `SELECT * FROM t`.
  star();
  finish(NodeKind::output, start);
  const Mark from_start = mark();
  plain_table(from_start, relation_name());
  finish(NodeKind::from, from_start);
  finish(NodeKind::select, start, start.token, scope_);
  block_scope_ = scope_;
}

void Parser::select() {
  const Scoped own_scope(scope_, open_scope());
  const Mark start = mark();
  select_list();
  if (at("from"_kw)) from(true);
  select_clauses(start);
}

void Parser::select_list() {
  advance();
  select_options();
  if (grammar_.vendor_clauses) top();
  if (!at_list_end() || !grammar_.empty_select_list) outputs();
  if (at("into"_kw)) skip_clause(NodeKind::into);
}

bool Parser::at_list_end() const {
  return at(ends_select_list) || (at("qualify"_kw) && at(grammar_.reserved)) || at("using"_kw) ||
         at_statement_end() || at(TokenKind::close) || at(TokenKind::close_bracket) ||
         at(TokenKind::close_brace);
}

/// Takes a comma, and says whether the list goes on.
bool Parser::another_item() {
  return accept(TokenKind::comma) && !(grammar_.shorthands && at_list_end());
}

/// Those after the select list and FROM.
void Parser::select_clauses(Mark start) {
  clause("where"_kw, NodeKind::where);
  if (at("group"_kw)) group_by();
  clause("having"_kw, NodeKind::having);
  if (at_window_clause()) windows();
  if (at(grammar_.reserved)) clause("qualify"_kw, NodeKind::having);
  if (grammar_.samples && accept("using"_kw, "sample"_kw)) sample();
  finish(NodeKind::select, start, start.token, scope_);
  block_scope_ = scope_;
}

void Parser::select_options() {
  while (true) {
    if (at("distinct"_kw) || (at("distinctrow"_kw) && at(grammar_.select_options))) {
      const Mark start = mark();
      advance();
      if (accept("on"_kw)) {
        expect(TokenKind::open, "\"(\"");
        expressions();
        expect_close();
      }
      finish(NodeKind::distinct, start);
    } else if (!accept("all"_kw) && !accept(grammar_.select_options)) {
      return;
    }
  }
}

void Parser::outputs() {
  do {
    const Mark start = mark();
    if (grammar_.shorthands && peek().is_name() && at(TokenKind::colon, 1)) advance(2);
    if (at(TokenKind::star) && !grammar_.star_operands) {
      star();
    } else {
      expression();
    }
    if (accept("as"_kw) || at_alias(grammar_.not_column_alias)) {
      const Mark alias_start = mark();
      any_name("an alias");
      finish(NodeKind::name, alias_start);
    }
    finish(NodeKind::output, start);
  } while (another_item());
}

bool Parser::at_alias(const KeywordSet& excluded) const {
  if (at(TokenKind::string)) return grammar_.string_aliases;
  return peek().is_name() && !at(excluded) && !at_window_clause() && !at_minus();
}

bool Parser::at_window_clause() const {
  return at("window"_kw) && peek(1).is_name() && at("as"_kw, 2);
}

void Parser::values() {
  const Mark start = mark();
  advance();
  do {
    accept("row"_kw);
    const Mark row_start = mark();
    expect(TokenKind::open, "\"(\"");
    if (!at(TokenKind::close)) expressions();
    expect(TokenKind::close, "\",\" or \")\"");
    finish(NodeKind::row, row_start);
  } while (another_item());
  finish(NodeKind::values, start);
  block_scope_ = scope_;
}

void Parser::clause(Keyword word, NodeKind kind) {
  const Mark start = mark();
  if (!accept(word)) return;
  expression();
  finish(kind, start);
}

void Parser::group_by() {
  const Mark start = mark();
  advance();
  expect("by"_kw);
  accept(all_or_distinct);
  do {
    if (grammar_.shorthands && at_list_end()) break;
    grouping_element();
    if (!accept("asc"_kw)) accept("desc"_kw);
  } while (accept(TokenKind::comma));
  accept("with"_kw, "rollup"_kw);
  finish(NodeKind::group_by, start);
}

void Parser::grouping_element() {
  static constexpr KeywordSet rollup_or_cube("cube rollup");
  const Mark start = mark();
  if (accept(TokenKind::open, TokenKind::close)) {
    finish(NodeKind::row, start);
  } else if (out_.syntax.server_version >= grammar_.grouping_sets_since &&
             (accept(rollup_or_cube, TokenKind::open) || accept("grouping"_kw, "sets"_kw, TokenKind::open))) {
    const auto level = descend();
    const bool holds_sets = tokens_[start.token].keyword == "grouping"_kw;
    do {
      holds_sets ? grouping_element() : expression();
    } while (accept(TokenKind::comma));
    expect_close();
    finish(NodeKind::form, start);
  } else {
    expression();
  }
}

void Parser::windows() {
  advance();
  do {
    name("a window's name");
    expect("as"_kw);
    window();
  } while (accept(TokenKind::comma));
}

void Parser::window() {
  static constexpr KeywordSet frame_units("groups range rows");
  static constexpr KeywordSet bound_sides("following preceding");
  const Mark start = mark();
  expect(TokenKind::open, "\"(\"");
  if (at_name() && !at("partition"_kw) && !at(frame_units)) advance();
  if (const Mark partition = mark(); accept("partition"_kw)) {
    expect("by"_kw);
    expressions();
    finish(NodeKind::partition_by, partition);
  }
  if (at("order"_kw)) order_by();
  const auto bound = [this] {
    if (accept("current"_kw, "row"_kw) || accept("unbounded"_kw, bound_sides)) return;
    expression(Precedence::negation);
    if (!accept(bound_sides)) expected("PRECEDING or FOLLOWING");
  };
  if (accept(frame_units)) {
    if (accept("between"_kw)) {
      bound();
      expect("and"_kw);
    }
    bound();
    if (accept("exclude"_kw) && !accept("current"_kw, "row"_kw) && !accept("no"_kw, "others"_kw) &&
        !accept("group"_kw)) {
      expect("ties"_kw);
    }
  }
  expect(TokenKind::close, "\")\" or the window's next clause");
  finish(NodeKind::window, start);
}

/// Returns the number of keys.
std::uint32_t Parser::order_by() {
  const Mark start = mark();
  advance();
  expect("by"_kw);
  std::uint32_t keys = 0;
  do {
    const Mark key = mark();
    if (!grammar_.shorthands || !accept("all"_kw)) expression();
    Index direction = next_;
    if (accept("using"_kw)) {
      operator_name(2);
    } else if (!accept("asc"_kw) && !accept("desc"_kw)) {
      direction = key.token;
    }
    accept("nulls"_kw, first_or_last);
    finish(NodeKind::sort_key, key, direction);
    ++keys;
  } while (accept(TokenKind::comma));
  accept("with"_kw, "rollup"_kw);
  finish(NodeKind::order_by, start);
  return keys;
}

void Parser::query_tail() {
  static constexpr KeywordSet lock_strengths("key no share update");
  if (at("order"_kw)) order_by();
  while (true) {
    if ((at("for"_kw) && at(lock_strengths, 1)) || (at("lock"_kw) && at("in"_kw, 1))) {
      skip_clause(NodeKind::lock);
    } else if (at("into"_kw)) {
      skip_clause(NodeKind::into);
    } else if (accept("procedure"_kw, "analyse"_kw)) {
      advance(modifiers_end(next_) - next_);
    } else if (grammar_.vendor_clauses && at("with"_kw) && peek(1).value == "ur") {
      advance(2);
    } else if (!accept("for"_kw, "read"_kw, "only"_kw) && !row_limit()) {
      return;
    }
  }
}

bool Parser::row_limit() {
  const Mark start = mark();
  if (accept("limit"_kw)) {
    if (!accept("all"_kw) && !(at("rows"_kw) && at("examined"_kw, 1))) row_count();
    if (at(TokenKind::comma)) {
      finish(NodeKind::offset, start);
      advance();
      const Mark count_start = mark();
      row_count();
      finish(NodeKind::limit, count_start, start.token);
    } else {
      finish(NodeKind::limit, start);
    }
    if (accept("rows"_kw, "examined"_kw)) expect(TokenKind::number, "a number");
  } else if (accept("offset"_kw)) {
    row_count();
    accept(row_or_rows);
    finish(NodeKind::offset, start);
  } else if (accept("fetch"_kw)) {
    if (!accept("next"_kw)) expect("first"_kw);
    if (!at(row_or_rows)) row_count();
    accept("percent"_kw);
    if (!accept(row_or_rows)) expected("ROWS");
    if (!accept("with"_kw, "ties"_kw)) expect("only"_kw);
    finish(NodeKind::limit, start);
  }
  return next_ != start.token;
}

void Parser::row_count() {
  if (grammar_.shorthands && at(TokenKind::number) &&
      (at("percent"_kw, 1) || (peek(1).is_symbol("%") && !at(TokenKind::number, 2)))) {
    leaf(NodeKind::literal);
    advance();
    return;
  }
  expression();
  if (out_.tree.nodes.back().kind == NodeKind::placeholder) out_.placeholders.back().counts_rows = true;
}

/// A locking or INTO clause: names, strings and options, but no expression.
void Parser::skip_clause(NodeKind kind) {
  const Mark start = mark();
  advance();
  while (!at_statement_end() && !at(ends_select_list) && !at(TokenKind::open) && !at(TokenKind::close) &&
         !at(TokenKind::placeholder) && !at("select"_kw)) {
    advance();
  }
  finish(kind, start);
}

}  // namespace sluice::sql
