#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "sql/binding.hpp"

// The first half of `bind`: which columns each FROM item, join and query has.
namespace sluice::sql {

using Relation = std::vector<ItemColumn>;

/// A SELECT, or a write.
struct Block {
  Index node = no_index;
  std::vector<Index> items;
  Relation star;  ///< What `*` stands for.
  bool star_in_doubt = false;
};

/// An output of a query.
struct Output {
  ItemColumn column;
  Index node = no_index;
  bool aliased = false;
};

class Relations {
 public:
  Relations(const Statement& statement, std::span<const TableColumns> tables);

  const Relation& of_item(Index item) const { return items_[item]; }
  const Block& block(Index scope) const { return blocks_[scope]; }

  /// Those of a query, a set operation or a SELECT.
  std::span<const Output> outputs_of(Index node) const;

  /// What the name is among the FROM items that one scope offers: a column, ambiguous, uncertain or unknown.
  Binding find_in(const Scope& scope, std::string_view name, Index node) const;
  Binding find_in(Index item, std::string_view name) const;

  /// The item that a column's qualifier means, or `no_index`.
  Index qualified_item(const ColumnRef& column, Index node) const;

  Relation expansion_of(const ColumnRef& star, Index node) const;

  /// All but the columns' own bindings.
  Bindings take_joins();

  /// Counts work, so that no statement can ask for more than a moment's.
  void spend(std::size_t steps) const;

 private:
  void add_item(Index node);
  void add_join(Index node);
  void merge(Index join, std::span<const std::string_view> names, Relation& left, Relation& right);
  void add_outputs(Index node);
  Relation take_children(Index node);
  Relation columns_of_query(Index node) const;
  void rename(Relation& relation, Index owner) const;
  std::string_view implied_name(Index node) const;
  bool is_absorbed(Index item, std::string_view name, Index node) const;

  /// The join in whose result an item's column has given way to the other side's.
  struct Absorbed {
    std::string_view name;
    Index join;
  };

  const Statement& statement_;
  const Tree& tree_;
  std::span<const TableColumns> tables_;
  std::vector<Relation> items_;
  std::vector<std::vector<Absorbed>> absorbed_;
  std::vector<Block> blocks_;
  std::vector<Relation> joined_;  ///< By node, until its parent takes it.
  std::vector<Index> first_select_;
  std::vector<std::vector<Output>> outputs_;
  Bindings joins_;
  mutable std::size_t spent_ = 0;
};

}  // namespace sluice::sql
