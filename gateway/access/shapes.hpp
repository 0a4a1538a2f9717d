#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "access/view.hpp"
#include "catalog/shape.hpp"
#include "sql/statement.hpp"

// What a caller may know of a table. Every tool that shows or judges a schema goes through these.
namespace sluice::access {

/// A shape without its denied columns, and without the keys, indexes, defaults, values and referrers that
/// would tell of something hidden. So a table whose primary key has a denied column seems to have none.
struct VisibleShape : catalog::Shape {
  /// For each of `columns`: open or masked.
  std::vector<Sight> sights;
  /// Whether `columns` lacks any. Never tell the caller so.
  bool lacks_columns = false;
  /// Whether a key, index or referrer was taken out, so that a missing one proves nothing.
  bool lacks_structure = false;
};

/// One for each of `tables`. Throws Error `access_denied` if one is not exposed.
std::vector<VisibleShape> visible_shapes(const View& view, std::span<const catalog::Table> tables,
                                         catalog::Detail detail = catalog::Detail::structure);

/// One for each of `statement.tables`; nothing for a name that the catalog lacks. Throws as `check_tables`.
std::vector<std::optional<VisibleShape>> visible_shapes(const View& view, const sql::Statement& statement,
                                                        catalog::Detail detail = catalog::Detail::structure);

/// By the rules that name this table alone, with no question to the catalog. A column may be more restricted
/// than this, through a parent table or what it is generated from: use it to search, and show only what
/// `visible_shapes` confirms.
Sight sight_by_name(const View& view, const catalog::Table& table, std::string_view column);

/// Whether all that the statement reaches, also through views, is exposed and has no restricted column.
bool sees_plan_details(const View& view, const sql::Statement& statement);

/// A sentence for each column rule of the view's policy that matches no column.
std::vector<std::string> unmatched_rules(const View& view);

}  // namespace sluice::access
