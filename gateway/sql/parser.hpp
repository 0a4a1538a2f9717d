#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

#include "sql/grammar.hpp"
#include "sql/statement.hpp"

namespace sluice::sql {

/// What a change of schema is about.
enum class SchemaObject : std::uint8_t { table, view, index, sequence, type, schema };

struct DefinitionClause;

/// Recursive descent over a statement's tokens. Each rule consumes its tokens and leaves one node last in the
/// tree. It never backs up, and looks ahead only by a few tokens or to a parenthesis's partner.
class Parser {
 public:
  explicit Parser(Statement& statement);

  /// Parses the first statement, and marks a further one.
  /// If `strict`, a write that cannot be read is an error, as a query is.
  void run(bool strict = false);

  /// The same for a statement that is to write: it also parses a change of schema, and never settles for
  /// classifying one.
  void run_write();

  /// For text that the lexer could not finish: classifies it if its first word says that it writes.
  bool classify_unreadable();

 private:
  /// Where a node starts. All nodes that are finished after it become its descendants.
  struct Mark {
    Index node;
    Index token;
  };

  /// `a.b.c`, with the last part last.
  struct QualifiedName {
    std::string_view catalog, schema, name;
    Span span;
    Index last_token = no_index;
  };

  /// Sets a member for as long as it lives.
  template <typename T>
  class Scoped {
   public:
    Scoped(T& member, T value) : member_(member), outer_(member) { member = value; }
    Scoped(const Scoped&) = delete;
    ~Scoped() { member_ = outer_; }

   private:
    T& member_;
    T outer_;
  };

  // parser.cpp
  Index finish(NodeKind kind, Mark start, Index token, Index entry = no_index);
  Index finish(NodeKind kind, Mark start) { return finish(kind, start, start.token); }
  void leaf(NodeKind kind, Index entry = no_index);
  Scoped<std::size_t> descend();
  Index open_scope(Scope::Kind kind = Scope::Kind::block);
  Index partial_scope(Index owner, Index first, Index end);
  void expect(Keyword keyword);
  void expect(TokenKind kind, std::string_view what);
  void expect_close() { expect(TokenKind::close, "\")\""); }
  [[noreturn]] void expected(std::string_view what) const;
  bool at_name() const;
  std::string_view name(std::string_view what);
  std::string_view any_name(std::string_view what);
  QualifiedName qualified_name(std::string_view what);
  QualifiedName single_name() const { return {{}, {}, peek().value, peek().span, next_}; }
  void names();
  void add_placeholder();

  // parse_statement.cpp
  void skip_to_statement();
  StatementKind statement();
  StatementKind query_or_write();
  std::optional<StatementKind> opaque_kind() const;
  StatementKind opaque(StatementKind kind);
  void give_up(StatementKind kind);
  void finish_first_statement();
  StatementKind explain();

  // parse_report.cpp
  StatementKind show();
  StatementKind describe(Mark start);
  StatementKind pragma();

  // parse_query.cpp
  void query();
  void query_after_with(Mark start);
  void parenthesized_query();
  void subquery();
  void with();
  void cte(Index owner, CteReach reach);
  void set_operations(bool only_intersect);
  void query_term();
  bool at_minus() const;
  void select();
  void select_clauses(Mark start);
  void select_options();
  void select_list();
  void outputs();
  bool at_list_end() const;
  bool another_item();
  void values();
  void group_by();
  void grouping_element();
  void windows();
  void window();
  std::uint32_t order_by();
  void query_tail();
  bool row_limit();
  void row_count();
  void skip_clause(NodeKind kind);
  void clause(Keyword word, NodeKind kind);
  bool at_alias(const KeywordSet& excluded) const;
  bool at_window_clause() const;

  // parse_from.cpp
  void from(bool has_keyword);
  void joined_tables();
  std::optional<bool> join_words();
  void from_item();
  void derived_table(Mark start, bool lateral);
  void nested_join(Mark start);
  void table(Mark start, const QualifiedName& table_name);
  void named_item(Mark start);
  void function_item(Mark start, const QualifiedName& function);
  void table_call(Mark start, const QualifiedName& function);
  void rows_from(Mark start);
  bool is_table_function(const QualifiedName& item_name) const;
  void partitions();
  void system_time();
  void table_hints();
  void alias(FromItem& item);
  Index add_table(const QualifiedName& table_name);
  void finish_item(NodeKind kind, Mark start, FromItem item);
  QualifiedName relation_name();
  void plain_table(Mark start, const QualifiedName& table_name);

  // parse_analytic.cpp
  void from_first();
  void table_report();
  void pivot_query();
  void pivot_clauses();
  void pivot_columns();
  void sample();
  void top();
  void lock_hints();
  QualifiedName table_or_file();

  // parse_nested.cpp
  bool nested_operand();
  void list();
  void entries(Mark start);
  void star_options();
  void method(Mark start);

  // parse_write.cpp
  void write(StatementKind kind);
  void insert();
  void upserts();
  void update();
  void delete_();
  void merge();
  void merge_action();
  void write_target(bool bare_alias);
  void written_tables();
  void assignments();
  void write_tail();
  void skip_write_options();
  void insert_columns();

  // parse_schema.cpp
  void schema_change();
  SchemaObject schema_object();
  void create();
  void drop();
  void comment();
  void column_of_table();
  void rename_tables();
  void object_name(SchemaObject object);
  void schema_table(Mark start, const QualifiedName& table_name, bool written);
  void schema_table(bool written);
  std::size_t words_ahead(std::string_view words) const;
  bool accept_words(std::string_view words);
  [[noreturn]] void refuse_form() const;

  // parse_definition.cpp
  void definition(SchemaObject object);
  std::pair<const DefinitionClause*, Index> definition_clause() const;
  void clause_operand(const DefinitionClause& clause, SchemaObject object);
  void elements();
  void element();
  void column_and_type();
  void key_parts();
  void option_value();
  void option_list();
  void after_as(SchemaObject object);
  void after_rename(SchemaObject object);
  void defining_query();

  // parse_expression.cpp
  void expression(Precedence loosest = Precedence::assignment);
  void expressions();
  Precedence infix_precedence() const;
  Precedence word_precedence(std::size_t ahead) const;
  void infix(Mark start, Precedence precedence);
  void word_infix(Mark start, Precedence precedence);
  void is_test(Mark start);
  void in_operand();
  void field(Mark start);
  void postfix(Mark start);
  void operator_name(std::uint32_t operands);
  bool at_explicit_operator() const;

  // parse_operand.cpp
  bool at_operand() const;
  void operand();
  bool keyword_operand();
  void named_operand();
  void star();
  void parenthesized();
  void array_elements();
  void case_();
  void interval();
  bool typed_literal();
  void literal();
  Index type_end(Index token) const;
  Index modifiers_end(Index token) const;
  Index interval_fields_end(Index token) const;
  void type();

  // parse_call.cpp
  void call(Mark start, const QualifiedName& function, Spelling spelling);
  Keyword form_of(const QualifiedName& function, Spelling spelling) const;
  std::uint32_t arguments(Keyword form, bool defines_columns = false);
  void leading_words(Keyword function);
  void argument(Keyword function);
  bool at_connective(Keyword form) const;
  bool connective(Keyword function);
  void column_definition();
  void cast_target();
  std::uint32_t call_suffixes(const QualifiedName& function);

  const Token& token_at(std::size_t index) const { return tokens_[std::min<std::size_t>(index, last_)]; }
  const Token& peek(std::size_t ahead = 0) const { return token_at(next_ + ahead); }
  bool at(Keyword keyword, std::size_t ahead = 0) const { return peek(ahead).keyword == keyword; }
  bool at(TokenKind kind, std::size_t ahead = 0) const { return peek(ahead).kind == kind; }
  bool at(const KeywordSet& words, std::size_t ahead = 0) const { return words.has(peek(ahead).keyword); }
  bool at_statement_end() const { return at(TokenKind::end) || at(TokenKind::semicolon); }
  Index advance(Index count = 1) { return std::exchange(next_, std::min(next_ + count, last_)); }

  /// Consumes the tokens if all of them come next.
  template <typename... Wanted>
  bool accept(const Wanted&... wanted) {
    Index count = 0;
    if (!(at(wanted, count++) && ...)) return false;
    advance(count);
    return true;
  }

  Mark mark() const { return {count(out_.tree.nodes), next_}; }

  template <typename List>
  static Index count(const List& list) {
    return static_cast<Index>(list.size());
  }

  Statement& out_;
  const Grammar& grammar_;
  Token* tokens_;
  Index last_;  ///< The token of kind `end`.
  Index next_ = 0;
  std::size_t depth_ = 0;
  Index scope_ = no_index;
  Index block_scope_ = no_index;  ///< That of the query term just parsed, for its ORDER BY.
  bool in_upsert_ = false;        ///< Here `VALUES(x)` is a function.
  /// DuckDB finds a PIVOT's values by a query of its own, which sees only a lone plain WITH clause, and none
  /// from an IN list. Elsewhere it takes a CTE's name for a table's.
  bool seeks_pivot_values_ = false;
  bool pivots_miss_ctes_ = false;
  std::optional<StatementKind> first_write_;
};

}  // namespace sluice::sql
