#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "catalog/shape.hpp"

// Rows of one table as literals, and the statements that put them back.
namespace sluice::writes {

/// Thrown where a plan turns out not to be exact. The reason is a sentence that names nothing hidden.
struct Gap {
  std::string reason;
};

/// Places in a table's list of columns.
using Columns = std::vector<std::size_t>;

/// A literal for each of a table's columns. It is empty where the value is not known.
using Literals = std::vector<std::string>;

inline constexpr std::string_view null_literal = "NULL";

Columns operator+(Columns some, const Columns& more);
bool overlap(const Columns& some, const Columns& others);
Literals values_at(const Literals& row, const Columns& columns);
bool has_null(const Literals& row, const Columns& columns);

/// The numbers below `count` in an order in which each pair's first comes before its second, if there is one.
std::optional<std::vector<std::size_t>> in_order(std::size_t count,
                                                 std::span<const std::pair<std::size_t, std::size_t>> pairs);

/// A table as a plan spells it.
struct TableText {
  std::string name;
  std::vector<std::string> columns;

  std::string names(const Columns& which) const;

  /// That the row has these values.
  std::string condition(const Columns& key, const Literals& row) const;
  std::string condition(const Columns& key, std::span<const Literals> rows) const;

  std::string insert(const Columns& which, std::span<const Literals> rows, bool overriding) const;
  std::string update(const Columns& which, const Literals& row, const std::string& where) const;
};

/// How the rows that an INSERT adds are taken out again.
struct Removal {
  TableText table;
  Columns key;
  /// Where a row that points to itself or to another of them cannot be deleted: the columns to clear first.
  Columns cleared;

  std::string statements(std::span<const Literals> rows) const;
};

}  // namespace sluice::writes
