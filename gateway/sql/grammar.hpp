#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "sql/dialect.hpp"
#include "sql/keyword.hpp"

// All that differs between dialects in the lexer and the parser. The parser takes any dialect's syntax where
// it cannot mean something else, since the server refuses what it does not know: only real conflicts are
// here.
namespace sluice::sql {

/// Which comments the server runs as code.
enum class VersionedComments : std::uint8_t { none, mysql, mariadb };

struct Lexicon {
  Folding folding = Folding::none;
  std::size_t longest_name = SIZE_MAX;  ///< In bytes; the server drops the rest.
  VersionedComments versioned_comments = VersionedComments::none;
  bool nested_comments = false;
  bool hash_comments = false;
  bool dashes_need_space = false;  ///< `--` opens a comment only before white space.
  bool return_ends_comment = false;
  bool end_closes_comment = false;
  bool byte_order_mark_is_space = false;
  bool double_quoted_strings = false;  ///< Unless the Syntax has `ansi_quotes`.
  bool backtick_names = false;
  bool bracket_names = false;
  bool dollar_quotes = false;
  bool escape_strings = false;  ///< E'...', U&'...' and U&"...", and strings that go on after a line break.
  bool nul_in_strings = false;
  bool loose_names =
      false;  ///< A name may start with a digit or `$`, and a word that touches a dot is a name.
  bool variables = false;
  bool named_parameters = false;  ///< `?7`, `:name`, `@name` and `$name`.
  bool custom_operators = false;
  bool unicode_spaces =
      false;  ///< The server turns them into plain ones, where it guesses that no quote is open.
  /// The engine is unknown, so text that engines split in different ways is refused.
  bool cautious = false;
};

/// How tightly an operator binds, loosest first.
enum class Precedence : std::uint8_t {
  none,
  assignment,
  disjunction,
  exclusive_or,
  conjunction,
  negation,
  is,
  comparison,
  pattern,
  other,
  sum,
  product,
  power,
  time_zone,
  collation,
  sign,
  postfix,
};

/// Which of a WITH clause's CTEs the body of one of them can name.
enum class CteReach : std::uint8_t { earlier, earlier_and_itself, all };

/// Where a WITH clause inside another cuts off the outer one's CTEs, so that their names mean tables again.
enum class NestedWith : std::uint8_t {
  hides_nothing,
  replaces_adjacent,  ///< Throughout `(WITH ...)`, if that directly follows the outer clause.
  hides_from_bodies,  ///< In its CTEs' bodies, unless it opens the body of an outer CTE.
};

/// Where `*` puts the columns that USING or NATURAL merges.
enum class MergedColumns : std::uint8_t {
  first,           ///< In the order of the list.
  first_by_table,  ///< In the order of the left table, or in a RIGHT JOIN the right one, which then leads.
  in_place,
};

struct FormsSince {
  std::uint32_t version = 0;
  KeywordSet words;
};

struct Grammar {
  Lexicon lexicon;

  KeywordSet reserved;          ///< Never a bare column or table name.
  KeywordSet not_table_alias;   ///< Needs AS to name a table.
  KeywordSet not_column_alias;  ///< Needs AS to name an output.
  KeywordSet callable;          ///< Reserved, yet a function's name.
  KeywordSet constants;         ///< Values, such as NULL and CURRENT_DATE.
  KeywordSet infix;             ///< Words that join two operands.
  KeywordSet select_options;
  KeywordSet query_starts;  ///< Words that start a query, besides SELECT, TABLE, VALUES and WITH.
  KeywordSet join_kinds;    ///< Words before JOIN, besides the standard's.
  /// Words that are syntax before `(`, so that no function is looked up.
  std::array<FormsSince, 3> forms{};
  /// Words that name a built-in only if `(` follows at once.
  KeywordSet tight_forms;

  KeywordSet table_forms;  ///< Words that are such syntax only in FROM.

  std::uint32_t grouping_sets_since = UINT32_MAX;
  Precedence double_bar = Precedence::other;
  Precedence double_ampersand = Precedence::other;
  CteReach plain_cte_reach = CteReach::earlier;
  CteReach recursive_cte_reach = CteReach::all;
  NestedWith nested_with = NestedWith::hides_nothing;
  bool cte_names_ignore_case = false;
  bool recursion_needs_union = false;  ///< A CTE can name itself only after the last UNION of its body.
  bool ctes_are_macros = false;        ///< A CTE's body is resolved where the CTE is used.

  MergedColumns merged_columns = MergedColumns::first;
  std::string_view system_columns;  ///< Those that a table has without the catalog's listing them.
  bool whole_rows = false;          ///< A table's name is a value.

  bool field_calls = false;        ///< `x.f` may mean `f(x)`.
  bool typed_literals = false;     ///< Any type's name may stand before a string.
  bool interval_operands = false;  ///< INTERVAL takes any expression.
  bool empty_select_list = false;
  bool method_calls = false;   ///< `x.f(y)` may mean `f(x, y)`.
  bool nested_values = false;  ///< `[1]`, `{a: 1}`, `x IN list`, lambdas and STRUCT(a INT).
  bool star_operands = false;  ///< `*` is an operand, and may have EXCLUDE, REPLACE and RENAME.
  bool shorthands = false;   ///< `alias: x`, BY ALL, BY NAME, LIMIT 5% and a comma after a list's last item.
  bool samples = false;      ///< USING SAMPLE 5, and TABLESAMPLE of that form.
  bool pivots = false;       ///< PIVOT (...) and UNPIVOT (...) after a table.
  bool file_tables = false;  ///< A string may name a table or a file, and a table function may read either.
  bool vendor_clauses = false;  ///< TOP, APPLY, MINUS, `(+)`, WITH (NOLOCK) and WITH UR.

  bool set_operators_are_equal = false;  ///< INTERSECT binds no more tightly than UNION.
  bool string_aliases = false;
  bool string_names = false;           ///< A string may stand wherever a table's name does.
  bool in_table = false;               ///< `x IN name`.
  bool is_any_operand = false;         ///< `x IS y`.
  bool from_is_one_scope = false;      ///< An ON condition sees all of the FROM clause.
  bool cross_join_conditions = false;  ///< CROSS JOIN may have ON.
  bool virtual_tables = false;         ///< A table may take arguments, and a table function none.
  bool multi_table_writes = false;
  bool stored_function_fallback = false;  ///< See `Call::bypasses_builtin`.
  bool describes_tables = false;          ///< DESCRIBE, and SHOW of more than settings.
  bool analyze_explains = false;
  bool pragmas = false;
  bool untyped_expressions = false;  ///< Only a column or a cast converts what it is compared with.
  bool grants_show_passwords = false;
};

inline Folding folding_of(const Syntax& syntax) {
  const Lexicon& lexicon = syntax.dialect->grammar.lexicon;
  return lexicon.cautious ? syntax.folding : lexicon.folding;
}

}  // namespace sluice::sql
