#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sql/dialect.hpp"
#include "sql/token.hpp"
#include "sql/tree.hpp"

namespace sluice::sql {

inline constexpr std::size_t max_sql_bytes = std::size_t{1} << 20;
inline constexpr std::size_t max_nesting = 500;

enum class StatementKind : std::uint8_t {
  query,    ///< SELECT, VALUES or TABLE, with or without WITH.
  explain,  ///< EXPLAIN of any statement, and MariaDB's ANALYZE of one.
  show,     ///< SHOW, DESCRIBE of a table, or a PRAGMA that only reports.
  insert,   ///< Also REPLACE.
  update,
  delete_,
  merge,
  other_write,  ///< CREATE, DROP, TRUNCATE, GRANT, COPY FROM and their like.
  command,      ///< Transactions, settings, procedures, maintenance and the rest.
};

/// A real table or view; a name that the engine takes for a CTE is not one. In this and the structs below,
/// names are unquoted and folded as the engine folds them (SQLite and DuckDB: all to lower case; MySQL: not
/// at all), and a part that was not written is empty.
struct TableRef {
  std::string_view catalog, schema, name;
  Span span;
  bool written = false;
};

enum class Spelling : std::uint8_t {
  call,            ///< `f(x)`.
  table_function,  ///< `FROM f(x)`.
  field,           ///< PostgreSQL's `alias.f` or `(x).f`: a call only if there is no such column.
  operator_,       ///< A PostgreSQL operator that standard SQL lacks, or OPERATOR(schema.op).
};

struct Call {
  std::string_view schema, name;
  Span span;
  Spelling spelling = Spelling::call;
  /// `count(*)` has none; the keys of WITHIN GROUP count, as in pg_proc.
  std::uint32_t arguments = 0;
  /// For `alias.f`, the FROM item that the alias means; `no_index` if that is not known.
  Index item = no_index;
  /// MySQL may look for a stored function when a name is quoted.
  bool bypasses_builtin = false;
  /// Something stands between the name and its `(`, which for some names has the same effect.
  bool spaced = false;
};

/// Something that a FROM clause, or the target of a write, brings into scope.
struct FromItem {
  enum class Kind : std::uint8_t { table, cte, subquery, function, join };

  Kind kind = Kind::table;
  /// The alias, or else the table's or function's own name.
  std::string_view name;
  bool aliased = false;
  /// It has a column list, as in `t AS a(x, y)`, so the table's own column names may be hidden.
  bool renames_columns = false;
  Index target = no_index;  ///< In `tables` or `ctes`, for those two kinds.
  Index scope = no_index;
  Index node = no_index;
  Index hidden_by = no_index;  ///< The aliased join around it.
};

struct Cte {
  std::string_view name;
  Index scope = no_index;
  Index node = no_index;
};

/// What names can mean at some place: those of `owner`'s items (or CTEs, if `owner` is a WITH clause) whose
/// index is in [first, end), then whatever `parent` offers. A query block and a WITH clause own themselves;
/// an ON condition, a LATERAL item and a CTE's body see a part of their owner.
struct Scope {
  enum class Kind : std::uint8_t { block, part_of_block, with, cte_body };

  Kind kind = Kind::block;
  Index parent = no_index;
  Index owner = no_index;
  Index first = 0;
  Index end = no_index;
};

struct ColumnRef {
  std::string_view schema, table, name;
  bool star = false;
  Span span;
  Index scope = no_index;
  /// The FROM item that `table` means. A bare name has none: only the catalog can tell.
  Index item = no_index;
};

struct Placeholder {
  Span span;
  std::uint32_t number = 0;  ///< From 1, as the engine numbers them.
  bool counts_rows = false;  ///< It is the operand of LIMIT, OFFSET or FETCH.
};

/// Text to be put in place of a part of a statement.
struct Edit {
  Span span;
  std::string text;
};

/// One parsed statement. It owns the text that its views point into, so it can be moved but not copied.
struct Statement {
  Statement() = default;
  Statement(Statement&&) = default;
  Statement& operator=(Statement&&) = default;

  Syntax syntax;
  StatementKind kind = StatementKind::command;
  /// Whether the tree and the lists cover the whole statement. They do for all that `guard_read` passes, and
  /// do not for a statement that is only classified, such as DDL or a write in unfamiliar syntax.
  bool analysed = true;
  /// The outermost query has ORDER BY.
  bool ordered = false;
  /// It reports on tables without naming one, as SHOW TABLES and pragma_table_list do. A report of settings,
  /// such as SHOW VARIABLES, does not. On DuckDB, so does a table function that may read a table or a file.
  bool lists_metadata = false;

  std::string_view source;  ///< All that was given to `parse`.
  Span span;                ///< The part to send: no byte-order mark, and nothing from a final `;` on.

  std::vector<TableRef> tables;
  std::vector<Call> calls;
  std::vector<ColumnRef> columns;
  std::vector<Placeholder> placeholders;
  std::vector<FromItem> items;
  std::vector<Cte> ctes;
  std::vector<Scope> scopes;
  Tree tree;
  Index root = no_index;

  std::vector<Token> tokens;   ///< The last is of kind `end`.
  std::vector<Token> dormant;  ///< Those inside versioned comments that this server skips.
  std::vector<Span> hints;     ///< The content of MySQL's `/*+ */` comments.
  std::vector<char> storage;

  std::string_view text() const { return text(span); }
  std::string_view text(Span part) const { return source.substr(part.begin, part.end - part.begin); }

  /// The highest placeholder number.
  std::uint32_t parameter_count() const;

  /// `text()` with the edits made. They do not overlap.
  std::string text_with(std::vector<Edit> edits) const;

  /// The same, with each `?` placeholder written `$n`, and spaced so that it joins no neighbouring token.
  std::string text_with_numbered_placeholders(std::vector<Edit> edits = {}) const;

  /// "line 2, column 7", counted in characters from 1.
  std::string position(Span part) const;
};

/// Parses the first statement of `sql`; a further one is only marked in the tree. Throws Error:
/// `invalid_argument` if there is no statement or it is too long, `sql_blocked` if it cannot be read with
/// certainty or nests too deeply. `question_marks_are_parameters` matters only where the dialect has
/// `numbered_parameters`, and there only if the statement has no `$1`.
Statement parse(std::string_view sql, const Syntax& syntax, bool question_marks_are_parameters = false);

}  // namespace sluice::sql
