#pragma once

#include <string>
#include <vector>

#include "advice/shapes.hpp"
#include "sql/statement.hpp"

namespace sluice::advice {

/// The index that suits the way in which a statement reads one of its FROM items.
struct IndexAdvice {
  enum class Purpose : std::uint8_t { filter, join, sort, grouping };

  sql::Index item;  ///< In the statement's `items`; it is a table with a shape.
  Purpose purpose;  ///< That of the first column.
  sql::Span span;   ///< Where the statement uses the first column.
  /// As the catalog names them: those compared for equality, and then a range's, or those of the sort.
  std::vector<std::string> columns;
  /// The name of an existing index or key that does the job; then `create` is empty.
  std::string covered_by;
  /// `CREATE INDEX ... ON ... (...);` in the statement's dialect, ready to run.
  std::string create;
};

/// In the order of the items, and whatever the tables' sizes. An item that no index could help has none. One
/// that is filtered and also joined may have two, the filter's first: which pays depends on the join order.
std::vector<IndexAdvice> index_advice(const sql::Statement& statement, const Shapes& shapes);

}  // namespace sluice::advice
