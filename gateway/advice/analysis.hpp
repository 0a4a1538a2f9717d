#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "advice/engine.hpp"
#include "advice/nodes.hpp"
#include "advice/shapes.hpp"
#include "sql/binding.hpp"

namespace sluice::advice {

/// A column, where the statement names it.
struct Reference {
  Node node;
  std::string_view name;
  /// Without a catalog, a bare name is taken for a column of its block's FROM item, if there is just one.
  Index item = no_index;
  const catalog::Column* column = nullptr;  ///< If the item is a table with a shape.

  bool same_column(const Reference& other) const;
};

/// An operand of AND in WHERE or ON.
struct Condition {
  Node node;
  Node join;  ///< None for WHERE.
};

/// What a query's rows are for.
enum class Role : std::uint8_t { result, insertion, existence, membership, scalar, table, write };

/// A SELECT with the clauses that follow it, or a write.
struct Block {
  Node node;
  Node query;  ///< With any set operations and parentheses around it.
  Role role = Role::write;
  bool in_set_operation = false;
  Node distinct, where, group_by, having, order_by, limit, offset;
  std::vector<Node> outputs;  ///< Their expressions.
  std::vector<Index> items;
  std::vector<Node> joins;
  std::vector<Condition> conditions;
  /// Those that mean its items, also from within subqueries, in the order of the tree.
  std::vector<Reference> references;
  std::uint32_t aggregates = 0;
  bool has_windows = false;
  bool has_outer_joins = false;

  /// Those of `references` that lie in `part`.
  std::span<const Reference> references_in(Node part) const;
  /// The count of LIMIT, if it is a number.
  std::optional<double> row_limit() const;
  bool is_one_aggregate_row() const { return aggregates > 0 && !group_by; }
};

/// What the checks and the rules all need to know of a statement, worked out once.
class Analysis {
 public:
  Analysis(const sql::Statement& parsed, const Shapes& shapes);

  const sql::Statement& statement;
  const Engine& engine;

  /// Inner ones first.
  const std::vector<Block>& blocks() const { return blocks_; }
  /// The innermost around the node, or null.
  const Block* block_at(Node node) const;
  const Block* block_of(Index item) const;
  /// That of a query, or of a node that holds one, if it is a single SELECT.
  const Block* select_of(Node query) const;
  /// The node of a FROM item, or of the CTE that it names.
  Node definition(Index item) const;

  Node node(Index index) const { return {statement, index}; }
  /// In the order of the tree.
  std::vector<Node> nodes(NodeKind kind) const;

  /// Nothing unless the node is a column of a FROM item, with or without parentheses.
  std::optional<Reference> reference(Node node) const;
  /// The catalog's entry for such a column, or null.
  const catalog::Column* column(Node node) const;
  const sql::Binding& binding(Node column) const { return bindings_.columns[column->entry]; }
  /// Why names could not be resolved, or nothing.
  const std::string& unbound() const { return unbound_; }
  /// The expression in the select list that a key of ORDER BY or GROUP BY stands for; else the key.
  Node selected(const Block& block, Node key) const;

  bool is_table(Index item) const;
  Shapes::Table known(Index item) const;
  const catalog::Shape* shape(Index item) const { return known(item).shape; }
  const catalog::Column* find_column(Index item, std::string_view name) const;
  /// A table's name as the statement spells it; another item's alias.
  std::string name_of(Index item) const;
  /// Whether the join's condition decides which of the item's rows take part. WHERE always does.
  bool restricts(Node join, Index item) const;

 private:
  void bind();
  void find_blocks();
  void fill_blocks();

  const Shapes& shapes_;
  std::vector<std::vector<sql::TableColumn>> table_columns_;
  sql::Bindings bindings_;
  std::string unbound_;
  std::vector<Block> blocks_;
  std::vector<Index> block_at_node_, block_of_scope_;
};

bool is_aggregate(Node node);

}  // namespace sluice::advice
