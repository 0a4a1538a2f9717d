#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sql/statement.hpp"

// What each column reference means, as the engine resolves it.
namespace sluice::sql {

struct TableColumn {
  std::string_view name;
  bool hidden = false;  ///< Left out of `*`.
};

/// Nothing if they are not known.
using TableColumns = std::optional<std::span<const TableColumn>>;

/// A column of one of the statement's real tables.
struct Origin {
  Index table = no_index;   ///< In `Statement::tables`.
  Index column = no_index;  ///< In that table's TableColumns.

  explicit operator bool() const { return column != no_index; }
};

/// A column that a FROM item or a query has.
struct ItemColumn {
  std::string_view name;  ///< Empty if the engine makes one up.
  Index item = no_index;
  /// The column that it is, or hands on unchanged. Of a UNION, that is its first operand's.
  Origin origin;
  bool hidden = false;
  /// It stands for all the item's columns that are not known.
  bool rest = false;
  /// In a FULL JOIN with USING: the further items whose column of this name it is the first non-null of.
  std::vector<Index> merged;
};

struct Binding {
  enum class Kind : std::uint8_t {
    unknown,    ///< Nothing has that name, so the engine will refuse it.
    column,     ///< Of `item`.
    output,     ///< Of the select list: `output` is its node, and `position` its place if that is known.
    whole_row,  ///< Of `item`.
    star,       ///< `*`, or `item.*`.
    ambiguous,  ///< Several items have it; `item` is the first.
    /// It may be a column that is not known, or a system column such as rowid.
    uncertain,
  };

  Kind kind = Kind::unknown;
  Index item =
      no_index;        ///< In `Statement::items`. For a qualified name, it is set if the qualifier is known.
  Origin origin;       ///< To tell a table's own column from one handed on, look at the item's kind.
  bool outer = false;  ///< The item is of an enclosing query.
  Index node = no_index;  ///< The reference's own.
  Index output = no_index;
  std::uint32_t position = 0;  ///< From 1.

  /// What a star stands for. It is empty if joins nest in a way that leaves the order in doubt.
  std::vector<ItemColumn> expansion;
};

struct NaturalJoin {
  Index node = no_index;
  /// The names that it compares; nothing if that is not certain.
  std::optional<std::vector<std::string_view>> names;
};

struct Bindings {
  std::vector<Binding> columns;  ///< One for each of `Statement::columns`.
  std::vector<NaturalJoin> natural_joins;
  std::vector<Index> missing_in_using;  ///< The nodes of names that a side of their join lacks.
  std::vector<Index> merging_items;     ///< In order: those of which USING or NATURAL merges a column.
};

/// `tables` has an entry for each of `statement.tables`. The result points into both arguments. Throws Error
/// `sql_blocked` if the statement's stars and names are too many to follow.
Bindings bind(const Statement& statement, std::span<const TableColumns> tables);

/// Whether the engine takes a name in a statement for this column's.
bool names_column(const Syntax& syntax, std::string_view name, std::string_view column);

/// The name that a token spells, also where a string stands for one.
std::string_view name_of(const Statement& statement, Index token);

/// The query's ORDER BY, GROUP BY or DISTINCT ON of which the node is a whole key, so that a number in its
/// place would mean an output; else `no_index`.
Index whole_key(const Statement& statement, Index node);

/// Whether a column's node is what SET assigns to.
bool is_assigned(const Statement& statement, Index node);

/// What a write may call the row that it changes, besides by the table's name.
inline constexpr std::string_view written_row_names = "excluded new old";

}  // namespace sluice::sql
