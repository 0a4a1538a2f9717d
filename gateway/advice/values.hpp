#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "advice/analysis.hpp"

// Where values meet columns.
namespace sluice::advice {

/// An INSERT, or MERGE's.
struct Insertion {
  Node node;
  Index item;
  Node names;  ///< None if it names no columns.
  Node rows;   ///< Its VALUES or query; none for DEFAULT VALUES and SET.
  /// Where each value goes; null for a name that is not known. Empty if the order is not known.
  std::vector<const catalog::Column*> columns;
};

std::vector<Insertion> insertions_of(const Analysis& analysis);

/// A column and an expression that is stored in it or compared with it.
struct Meeting {
  const catalog::Column* column;
  Index item;
  Node value;
  Node comparison;  ///< None where the value is stored.
  bool inserted = false;
};

/// These two cover the columns that the catalog knows.
std::vector<Meeting> stored_values(const Analysis& analysis);
std::vector<Meeting> compared_values(const Analysis& analysis);

/// "customer.email"
std::string label_of(const Analysis& analysis, Index item, const catalog::Column& column);

bool is_number(catalog::Family family);

/// The date with which the text starts, if it is written as 2024-01-31 is. It may be an impossible one.
std::optional<std::chrono::year_month_day> date_in(std::string_view text);

}  // namespace sluice::advice
