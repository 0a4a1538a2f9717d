#include "access/suggestions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "access/names.hpp"
#include "access/shapes.hpp"
#include "access/tables.hpp"
#include "base/text.hpp"
#include "sql/outputs.hpp"

namespace sluice::access {
namespace {

constexpr std::size_t most_columns_listed = 40;
constexpr std::size_t most_items_searched = 50;

}  // namespace

std::optional<catalog::Table> table_unless_missing(const View& view, const sql::TableRef& written) {
  std::vector<catalog::Table> namesakes = view.catalog.find(view.lease, written.name, catalog::recent);
  std::erase_if(namesakes, [&](const catalog::Table& table) {
    return !catalog::same_name(view.session(), table.name, written.name);
  });
  const catalog::Table* table = resolve(view.session(), written, namesakes);
  return table ? std::optional(*table) : std::nullopt;
}

std::string suggest_tables(const View& view, const sql::Statement& statement) {
  const auto missing = std::ranges::find_if(
      statement.tables, [&](const sql::TableRef& written) { return !table_unless_missing(view, written); });
  if (missing == statement.tables.end()) return {};
  View lenient = view;
  lenient.age = catalog::missing_age;
  const std::string close = close_tables(view.session(), missing->name, exposed_names(lenient));
  return close.empty() ? "No table has a name like it; list the tables to find the right one." : close;
}

std::string suggest_columns(const View& view, const sql::Statement& statement, std::string_view unknown) {
  std::vector<catalog::Table> tables;
  std::set<std::pair<std::string, std::string>> seen;
  for (const auto& table : resolve_tables(view, statement)) {
    if (table && seen.emplace(table->schema, table->name).second) tables.push_back(*table);
  }
  const std::vector<VisibleShape> shapes = visible_shapes(view, tables, catalog::Detail::columns);
  std::vector<std::string> names;
  for (const VisibleShape& shape : shapes) {
    for (const catalog::Column& column : shape.columns) {
      if (!column.internal) names.push_back(column.name);
    }
  }

  std::set<std::string> own_names;
  for (const sql::FromItem& item :
       std::span(statement.items).first(std::min(statement.items.size(), most_items_searched))) {
    for (const std::string_view name : sql::named_columns(statement, item)) {
      if (name != unknown && std::ranges::count(names, name) == 0) own_names.emplace(name);
    }
  }
  names.insert(names.end(), own_names.begin(), own_names.end());

  const source::Session& session = view.session();
  std::vector<std::string> spellings;
  for (const std::string& close : close_names(unknown, names)) {
    if (own_names.contains(close)) spellings.push_back(spelled(session, close));
    for (std::size_t i = 0; i < tables.size(); ++i) {
      if (std::ranges::count(shapes[i].columns, close, &catalog::Column::name) == 0) continue;
      spellings.push_back(spelled(session, close) +
                          (tables.size() > 1 ? " in " + spelled(session, tables[i]) : ""));
    }
  }
  if (!spellings.empty()) return fmt::format("Close names: {}.", join(spellings));
  if (names.empty() || names.size() > most_columns_listed)
    return "No column has a name like it; list the columns to find the right one.";
  for (const std::string& name : names) spellings.push_back(spelled(session, name));
  return fmt::format("No column has a name like it. There are: {}.", join(spellings));
}

}  // namespace sluice::access
