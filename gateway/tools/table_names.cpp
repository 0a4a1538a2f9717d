#include "tools/table_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "access/names.hpp"
#include "access/suggestions.hpp"
#include "access/tables.hpp"
#include "base/text.hpp"

namespace sluice::tools {
namespace {

std::vector<catalog::Table> called_as_written(const access::View& view, const Selection& selection,
                                              source::Duration age) {
  std::vector<catalog::Table> tables = view.catalog.find(view.lease, selection.table, age);
  std::erase_if(tables,
                [&](const auto& table) { return table.kind == "other" || !access::is_exposed(view, table); });
  if (selection.schema.empty() && std::ranges::any_of(tables, &catalog::Table::reached_by_bare_name))
    std::erase_if(tables, [](const catalog::Table& table) { return !table.reached_by_bare_name; });
  return selection.pick(view.session(), std::move(tables));
}

}  // namespace

Selection taken_apart(const Selection& selection) {
  const std::string_view text = trim(selection.table);
  std::vector<std::string> parts(1);
  char closer = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (closer == 0 && (c == '"' || c == '`' || c == '[')) {
      closer = c == '[' ? ']' : c;
    } else if (closer == 0 && c == '.') {
      parts.emplace_back();
    } else if (c == closer && !text.substr(at + 1).starts_with(closer)) {
      closer = 0;
    } else {
      parts.back() += c;
      if (c == closer) ++at;
    }
  }
  if (parts.back().empty()) return selection;
  return {parts.size() > 2 ? parts[parts.size() - 3] : selection.catalog,
          parts.size() > 1 ? parts[parts.size() - 2] : selection.schema, parts.back()};
}

std::vector<catalog::Table> tables_called(const access::View& view, const Selection& selection) {
  // What is remembered of a name may lack a table that is new in one schema.
  for (const source::Duration age : {view.age, catalog::fresh}) {
    for (const Selection& reading : {selection, taken_apart(selection)}) {
      auto tables = called_as_written(view, reading.as_for(view.session()), age);
      if (!tables.empty()) return tables;
    }
  }
  return {};
}

std::vector<std::optional<catalog::Table>> tables_unless_missing(const access::View& view,
                                                                 const sql::Statement& statement) {
  // Each name that is missing for the first time costs a listing.
  constexpr std::size_t most_asked_singly = 30;
  if (statement.tables.size() > most_asked_singly) return access::resolve_tables(view, statement);
  std::vector<std::optional<catalog::Table>> tables;
  tables.reserve(statement.tables.size());
  for (const sql::TableRef& written : statement.tables)
    tables.push_back(access::table_unless_missing(view, written));
  return tables;
}

std::vector<catalog::Table> names_to_suggest(access::View view) {
  view.age = catalog::missing_age;
  return access::exposed_names(view);
}

Error no_such_table(const access::View& view, const Selection& selection) {
  const std::vector<catalog::Table> exposed = names_to_suggest(view);
  return {ErrorCode::schema_not_available,
          fmt::format("Source '{}' has no table {}. {}", view.settings.name,
                      access::dotted(selection.schema, selection.table),
                      taken_apart(selection).advice(view.session(), exposed))};
}

bool may_be_exposed(const access::View& view, const catalog::Table& table) {
  const auto covers = [&](const std::vector<config::TablePattern>& patterns) {
    return std::ranges::any_of(
        patterns, [&](const auto& pattern) { return access::fits(view.session(), pattern, table); });
  };
  return covers(view.settings.tables) &&
         std::ranges::any_of(view.policy.grants(), covers, &config::Grant::tables);
}

std::vector<catalog::Table> as_they_are(const access::View& view, std::span<const catalog::Table> tables) {
  std::vector<std::string_view> names;
  for (const catalog::Table& table : tables) names.push_back(table.name);
  const auto namesakes = view.catalog.tables(view.lease, names, view.age);
  std::vector<catalog::Table> current;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const auto found = std::ranges::find(*namesakes[i], tables[i].schema, &catalog::Table::schema);
    if (found != namesakes[i]->end()) current.push_back(*found);
  }
  return current;
}

}  // namespace sluice::tools
