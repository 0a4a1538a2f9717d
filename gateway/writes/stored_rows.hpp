#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "access/shapes.hpp"
#include "writes/change.hpp"

// The few rows that are read beside a write, to show its effect. Each read passes the caller's policy.
namespace sluice::writes {

inline constexpr std::size_t sample_size = 5;

/// Rows that outlast their result.
struct StoredRows {
  std::vector<std::string> names;
  std::vector<std::vector<access::Parameter>> rows{};

  void add(std::span<const source::Cell> row);
};

/// Reads a result to its end, since to cancel it would end the transaction, and passes on each row. False if
/// the guard or the policy refuses the query, which is then not sent. Throws if the database fails it.
bool read_each(const access::View& view, BoundSql query,
               const std::function<void(const source::Rows&)>& visit);

/// Runs one of the dialect's own statements, and gives its first cell unless that is NULL.
std::optional<std::string> first_value(const access::View& view, std::string_view sql);

/// The first `sample_size` rows of a query, if it has any.
std::optional<StoredRows> read_sample(const access::View& view, BoundSql query);

/// The columns that `*` would show the caller, each after `qualifier` if there is one.
std::string visible_columns(const access::View& view, const access::VisibleShape& shape,
                            std::string_view qualifier = {});

/// Adds what stands for the value to `sql`: a placeholder, or for bytes an expression.
void append_value(const sql::Syntax& syntax, access::Parameter value, BoundSql& sql);

/// The rows of the table that meet a condition.
std::optional<StoredRows> rows_where(const access::View& view, const access::VisibleShape& shape,
                                     BoundSql condition);

/// Those rows of the table as they are now. Nothing unless a key finds each of them.
std::optional<StoredRows> read_again(const access::View& view, const access::VisibleShape& shape,
                                     const StoredRows& before);

}  // namespace sluice::writes
