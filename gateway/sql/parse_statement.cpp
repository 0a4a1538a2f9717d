#include "base/error.hpp"
#include "sql/lexer.hpp"
#include "sql/parser.hpp"
#include "sql/resolve.hpp"
#include "sql/statement_words.hpp"

namespace sluice::sql {
namespace {

StatementKind row_write_kind(Keyword word) {
  if (word == "update"_kw) return StatementKind::update;
  if (word == "delete"_kw) return StatementKind::delete_;
  return word == "merge"_kw ? StatementKind::merge : StatementKind::insert;
}

NodeKind node_for(StatementKind kind) {
  switch (kind) {
    case StatementKind::insert:
      return NodeKind::insert;
    case StatementKind::update:
      return NodeKind::update;
    case StatementKind::delete_:
      return NodeKind::delete_;
    case StatementKind::merge:
      return NodeKind::merge;
    case StatementKind::other_write:
      return NodeKind::other_write;
    default:
      return NodeKind::command;
  }
}

bool is_ordered(const Tree& tree, Index node) {
  for (; tree[node].kind == NodeKind::query; node = tree.child(node, NodeKind::query)) {
    if (tree.child(node, NodeKind::order_by) != no_index) return true;
    if (tree.child(node, NodeKind::query) == no_index) break;
  }
  return false;
}

}  // namespace

Statement parse(std::string_view sql, const Syntax& syntax, bool question_marks_are_parameters) {
  Statement statement;
  statement.syntax = syntax;
  try {
    tokenize(statement, sql, question_marks_are_parameters);
  } catch (const Error&) {
    statement.tokens.push_back({.span = {statement.span.end, statement.span.end}, .value = {}});
    if (!Parser(statement).classify_unreadable()) throw;
    return statement;
  }
  Parser(statement).run();
  resolve_names(statement);
  return statement;
}

void Parser::skip_to_statement() {
  while (at(TokenKind::semicolon)) out_.span.begin = tokens_[advance()].span.end;
  if (at(TokenKind::end)) {
    throw Error(ErrorCode::invalid_argument, "The SQL holds no statement. Send one, such as SELECT 1.");
  }
}

void Parser::run_write() {
  skip_to_statement();
  if (opaque_kind() == StatementKind::other_write) {
    schema_change();
    out_.kind = StatementKind::other_write;
  } else {
    out_.kind = statement();
  }
  if (!at_statement_end()) expected("the end of the statement or its next clause");
  finish_first_statement();
}

void Parser::run(bool strict) {
  skip_to_statement();
  const Index first = next_;
  try {
    out_.kind = statement();
    if (!at_statement_end()) expected("the end of the statement or its next clause");
  } catch (const Error&) {
    // However it goes on, a write is a write.
    if (!first_write_ || strict) throw;
    next_ = first;
    give_up(*first_write_);
  }
  finish_first_statement();
  if (seeks_pivot_values_ && pivots_miss_ctes_ && !out_.ctes.empty()) out_.lists_metadata = true;
  out_.ordered = is_ordered(out_.tree, out_.root);
}

bool Parser::classify_unreadable() {
  const std::optional<StatementKind> kind =
      at(row_write_words) ? row_write_kind(peek().keyword) : opaque_kind();
  if (!kind || kind == StatementKind::command) return false;
  give_up(*kind);
  out_.placeholders.clear();
  out_.root = count(out_.tree.nodes) - 1;
  // Where the statement ends is not known, so nobody may take it for a single one.
  leaf(NodeKind::further_statement);
  return true;
}

void Parser::give_up(StatementKind kind) {
  out_.tables.clear();
  out_.calls.clear();
  out_.columns.clear();
  out_.placeholders.clear();
  out_.items.clear();
  out_.ctes.clear();
  out_.scopes.clear();
  out_.tree.nodes.clear();
  out_.kind = opaque(kind);
}

void Parser::finish_first_statement() {
  out_.root = count(out_.tree.nodes) - 1;
  out_.span.end = peek().span.begin;
  while (accept(TokenKind::semicolon)) continue;
  if (!at(TokenKind::end)) leaf(NodeKind::further_statement);
}

StatementKind Parser::statement() {
  if (at(query_words) || at(grammar_.query_starts) || at(row_write_words) || at(TokenKind::open))
    return query_or_write();
  static constexpr KeywordSet analyzed_tables("local no_write_to_binlog table tables");
  const bool analyzes_statement = grammar_.analyze_explains && at("analyze"_kw) && !at(analyzed_tables, 1);
  if (at(explain_words) || analyzes_statement) return explain();
  if (at("show"_kw)) return show();
  if (at("pragma"_kw)) return grammar_.pragmas ? pragma() : opaque(StatementKind::command);
  const std::optional<StatementKind> kind = opaque_kind();
  if (!kind) expected("a statement such as SELECT, WITH, SHOW or EXPLAIN");
  return opaque(*kind);
}

StatementKind Parser::query_or_write() {
  const auto level = descend();
  const Scoped outer_scope(scope_, scope_);
  const Mark start = mark();
  if (at("with"_kw)) with();
  if (!at(row_write_words)) {
    query_after_with(start);
    return StatementKind::query;
  }
  const StatementKind kind = row_write_kind(peek().keyword);
  if (!first_write_) first_write_ = kind;
  const Index word = next_;
  const Scoped own_scope(scope_, open_scope());
  write(kind);
  finish(node_for(kind), start, word, scope_);
  return kind;
}

/// The kind of a statement that is only classified.
std::optional<StatementKind> Parser::opaque_kind() const {
  if (at(other_write_words)) return StatementKind::other_write;
  if (at("load"_kw) && (at("data"_kw, 1) || at("xml"_kw, 1))) return StatementKind::other_write;
  if (at("copy"_kw) && at(TokenKind::open, 1)) {
    if (at(row_write_words, 2)) return StatementKind::other_write;
  } else if (at("copy"_kw)) {
    for (Index i = next_; i < last_ && tokens_[i].keyword != "to"_kw; ++i) {
      if (tokens_[i].keyword == "from"_kw) return StatementKind::other_write;
    }
  }
  if (at(command_words)) return StatementKind::command;
  return std::nullopt;
}

StatementKind Parser::opaque(StatementKind kind) {
  const Mark start = mark();
  out_.analysed = false;
  for (; !at_statement_end(); advance()) {
    if (at(TokenKind::placeholder)) out_.placeholders.push_back({.span = peek().span});
  }
  finish(node_for(kind), start);
  return kind;
}

StatementKind Parser::explain() {
  static constexpr KeywordSet options("analyse analyze extended partitions verbose");
  const auto level = descend();
  const Mark start = mark();
  advance();
  if (at(TokenKind::open) && !peek().opens_query && !at(TokenKind::open, 1)) {
    for (advance(); !accept(TokenKind::close); advance()) {
      if (at(TokenKind::open) || at(TokenKind::semicolon) || at(TokenKind::placeholder))
        expected("an option");
    }
  }
  // An option's word may also be the name of the table to describe.
  while (!at(TokenKind::end, 1) && !at(TokenKind::semicolon, 1)) {
    if (at("format"_kw) && peek(1).is_symbol("=")) {
      advance(2);
      any_name("a format");
    } else if (at("into"_kw)) {
      leaf(NodeKind::into);
      expect(TokenKind::variable, "a variable");
    } else if (!accept(options) && !accept("query"_kw, "plan"_kw)) {
      break;
    }
  }
  const Keyword word = tokens_[start.token].keyword;
  if (word != "analyze"_kw && grammar_.describes_tables && (at_name() || at("for"_kw)))
    return describe(start);
  if (word != "explain"_kw && word != "analyze"_kw && !grammar_.describes_tables) {
    refuse_text(out_, tokens_[start.token].span,
                "this engine has no DESCRIBE; get_columns lists a table's columns");
  }
  statement();
  finish(NodeKind::explain, start);
  return StatementKind::explain;
}

}  // namespace sluice::sql
