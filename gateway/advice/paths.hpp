#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "advice/analysis.hpp"

// How an engine can find the rows of each FROM item.
namespace sluice::advice {

/// A condition on a plain column, of a form that an index on it could answer.
struct Lookup {
  enum class Kind : std::uint8_t { equal, list, null, range, prefix };
  enum class Source : std::uint8_t { constant, outer_query, other_item };

  Reference column;
  Kind kind = Kind::equal;
  Source source = Source::constant;
  Index partner = no_index;  ///< The other item, if it is known.

  bool joins() const { return source == Source::other_item; }
  /// It leaves single values of the column, so an index can go on with its next one.
  bool pins() const { return kind == Kind::equal || kind == Kind::list || kind == Kind::null; }
};

struct Path {
  std::vector<Lookup> lookups;
  bool filtered = false;    ///< A condition chooses among its rows with no help from other items.
  bool indexed = false;     ///< An index takes the engine to few of its rows.
  bool single = false;      ///< It gives one row at most.
  bool required = false;    ///< WHERE refuses its NULLs, which makes an outer join to it an inner one.
  Index driver = no_index;  ///< The item from whose rows an index leads to its own.
};

class Paths {
 public:
  /// In a block with more items than this, none has a lookup.
  static constexpr std::size_t most_items = 64;

  explicit Paths(const Analysis& analysed);

  const Analysis& analysis;

  const Path& of(Index item) const;
  /// Whether it gives one row at most.
  bool is_single(const Block& block) const;
  /// Whether no two of its rows, before any DISTINCT, have the same values in these columns.
  bool is_unique_by(const Block& block, std::span<const Reference> columns) const;
  /// Whether few of the item's rows come to be joined, or they cost little.
  bool is_selective(Index item) const;

  /// The lookups that one condition, which is no AND or OR, offers.
  std::vector<Lookup> lookups_in(const Block& block, Node condition) const;
  /// Whether indexes on the item answer the condition: for an OR, each of its operands.
  bool answers(const Block& block, Index item, Node condition) const;
  /// Whether the block's conditions may imply that of the index, if it has one.
  bool applies(const catalog::Index& index, Index item) const;
  /// Whether an index that applies starts with the column.
  bool leads_index(const Reference& column) const;
  /// Whether an index holds the expression, or is of a kind that answers other questions about its column.
  bool has_special_index(const Block& block, Node expression) const;

 private:
  void find_lookups(const Block& block);
  void find_using(const Block& block, Node join);
  void find_indexed(const Block& block);
  void add(const Lookup& lookup, Node join);
  /// For each of the block's items, whether `given` and the conditions leave it one row.
  std::vector<bool> determined(const Block& block, std::span<const Reference> given) const;
  bool has_one_row(Index item) const;

  std::vector<Path> paths_;
};

/// Null if they are not known, or the item is a view.
const std::vector<catalog::Index>* indexes_of(const Analysis& analysis, Index item);

/// Whether it keeps its entries in order, as a B-tree does.
bool is_ordered(const catalog::Index& index);

/// Whether it holds only yes or no.
bool is_flag(const catalog::Column& column);

/// Whether the catalog's estimate is so low that reading all of it costs next to nothing.
bool is_small(const Analysis& analysis, Index item);

/// How a pattern starts.
enum class PatternStart : std::uint8_t { unknown, wildcard, text };
PatternStart start_of_pattern(Node match);

}  // namespace sluice::advice
