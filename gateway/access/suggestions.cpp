#include "access/suggestions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "access/names.hpp"
#include "access/tables.hpp"
#include "base/text.hpp"
#include "sql/outputs.hpp"

namespace sluice::access {
namespace {

constexpr std::size_t most_columns_listed = 40;
constexpr std::size_t most_items_searched = 50;

/// Whether the engine's message quotes the name, or ends with it as SQLite's do. The words around it depend
/// on the engine and its language.
bool mentions(std::string_view message, std::string_view name) {
  const auto in_a_word = [&](std::size_t at) {
    return at < message.size() &&
           (std::isalnum(static_cast<unsigned char>(message[at])) || message[at] == '_');
  };
  const auto opens = [&](std::size_t at) {
    return std::string_view("\"'`.").find(message[at - 1]) != std::string_view::npos ||
           message.substr(0, at).ends_with(": ");
  };
  for (std::size_t at = 0; !name.empty() && (at = message.find(name, at + 1)) != std::string_view::npos;) {
    if (opens(at) && !in_a_word(at + name.size()) && message.substr(at + name.size(), 1) != ".") return true;
  }
  return false;
}

std::string suggest_tables(const View& view, const sql::Statement& statement) {
  const auto tables = resolve_tables(view, statement);
  const auto missing = std::ranges::find_if(tables, [](const auto& table) { return !table; });
  if (missing == tables.end()) return {};
  const sql::TableRef& written = statement.tables[static_cast<std::size_t>(missing - tables.begin())];
  const std::string close = close_tables(view.session(), written.name, exposed_names(view));
  return close.empty() ? "No table has a name like it; list the tables to find the right one."
                       : close.substr(1);
}

std::string suggest_columns(const View& view, const sql::Statement& statement, const std::string& message) {
  const auto unknown = std::ranges::find_if(statement.columns, [&](const sql::ColumnRef& column) {
    return !column.star && mentions(message, to_lower(column.name));
  });
  if (unknown == statement.columns.end()) return {};

  std::vector<catalog::Table> tables;
  std::set<std::pair<std::string, std::string>> seen;
  for (const auto& table : resolve_tables(view, statement)) {
    if (table && seen.emplace(table->schema, table->name).second) tables.push_back(*table);
  }
  const auto columns = catalog::columns_of(view.lease, tables);
  std::vector<std::string> names;
  for (const auto& of_table : columns) {
    for (const catalog::Column& column : of_table) names.push_back(column.name);
  }

  std::set<std::string> own_names;
  for (const sql::FromItem& item :
       std::span(statement.items).first(std::min(statement.items.size(), most_items_searched))) {
    for (const std::string_view name : sql::named_columns(statement, item)) {
      if (name != unknown->name && std::ranges::count(names, name) == 0) own_names.emplace(name);
    }
  }
  names.insert(names.end(), own_names.begin(), own_names.end());

  const source::Session& session = view.session();
  std::vector<std::string> spellings;
  for (const std::string& close : close_names(unknown->name, names)) {
    if (own_names.contains(close)) spellings.push_back(spelled(session, close));
    for (std::size_t i = 0; i < tables.size(); ++i) {
      if (std::ranges::count(columns[i], close, &catalog::Column::name) == 0) continue;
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

}  // namespace

std::string suggestion_for(const View& view, const sql::Statement& statement,
                           const source::DatabaseError& error) {
  try {
    if (error.kind() == SLUICE_ERROR_UNKNOWN_TABLE) return suggest_tables(view, statement);
    if (error.kind() != SLUICE_ERROR_UNKNOWN_COLUMN) return {};
    const std::string_view message = error.what();
    return suggest_columns(view, statement, to_lower(message.substr(0, message.find('\n'))));
  } catch (const source::DatabaseError&) {
    return {};  // The statement's own error matters more than the catalog's.
  }
}

}  // namespace sluice::access
