#include "access/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "access/names.hpp"
#include "base/text.hpp"
#include "sql/builtins.hpp"

namespace sluice::access {
namespace {

bool exposes_everything(const config::SourceSettings& settings) {
  return std::ranges::any_of(settings.tables, [](const config::TablePattern& pattern) {
    return (pattern.catalog.empty() || pattern.catalog == "*") && pattern.schema == "*" &&
           pattern.table == "*";
  });
}

std::string_view schema_part(const source::Session& session, const config::TablePattern& pattern) {
  // JDBC calls a MySQL database a catalog.
  return pattern.schema.empty() && !session.has(SLUICE_HAS_CATALOGS) ? pattern.catalog : pattern.schema;
}

/// A pattern matches in any letter case, except that `customer` does not also expose a second table
/// `Customer`.
bool is_covered(const View& view, const catalog::Table& table, const auto& exists) {
  const source::Session& session = view.session();
  const auto literally = [](std::string_view part, std::string_view actual) {
    return part.empty() || part.find('*') != std::string_view::npos ? actual : part;
  };
  return std::ranges::any_of(view.settings.tables, [&](const config::TablePattern& pattern) {
    if (!fits(session, pattern, table)) return false;
    const std::string_view schema = literally(schema_part(session, pattern), table.schema);
    const std::string_view name = literally(pattern.table, table.name);
    return (catalog::same_name(session, schema, table.schema) &&
            catalog::same_name(session, name, table.name)) ||
           !exists(schema, name);
  });
}

std::vector<catalog::Table> exposed_among(const View& view, const std::vector<catalog::Table>& all) {
  std::set<std::pair<std::string_view, std::string_view>> names;
  const auto exists = [&](std::string_view schema, std::string_view name) {
    if (names.empty()) {
      for (const catalog::Table& table : all) names.emplace(table.schema, table.name);
    }
    return names.contains({schema, name});
  };
  std::vector<catalog::Table> exposed;
  std::ranges::copy_if(all, std::back_inserter(exposed),
                       [&](const auto& table) { return is_covered(view, table, exists); });
  return exposed;
}

/// A name with its schema needs no search, so it can be judged even if the catalog spells it otherwise.
bool is_exposed_as_written(const View& view, const sql::TableRef& table) {
  return !table.schema.empty() && view.session().has(SLUICE_HAS_SCHEMAS) &&
         is_exposed(view, {std::string(table.schema), std::string(table.name), {}, {}, {}});
}

/// An unknown engine may prefer a table to a CTE of the same name, as H2 does.
void check_cte_names(const View& view, const sql::Statement& statement) {
  std::vector<std::string_view> names;
  for (const sql::Cte& cte : statement.ctes) names.push_back(cte.name);
  const auto namesakes = view.catalog.tables(view.lease, names, view.age);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::all_of(*namesakes[i],
                            [&](const catalog::Table& table) { return is_exposed(view, table); }))
      continue;
    throw Error(ErrorCode::access_denied,
                fmt::format("A CTE cannot be named {} here. Give it another name.", dotted({}, names[i])));
  }
}

void check_credentials(const View& view, const sql::Statement& statement) {
  const sql::Dialect& dialect = *statement.syntax.dialect;
  for (const sql::TableRef& table : statement.tables) {
    if (sql::holds_credentials(dialect, table.schema, table.name) ||
        (table.schema.empty() && sql::holds_credentials(dialect, view.session().schema, table.name))) {
      throw Error(ErrorCode::access_denied, fmt::format("{} can hold credentials, so nobody may read it.",
                                                        dotted(table.schema, table.name)));
    }
  }
  if (view.session().has(SLUICE_SECRET_SETTINGS) && sql::shows_settings(statement)) {
    throw Error(ErrorCode::access_denied,
                "One of this server's settings holds a password. Read the others one at a time, with SHOW.");
  }
}

}  // namespace

bool fits(const source::Session& session, const config::TablePattern& pattern, const catalog::Table& table) {
  if (session.has(SLUICE_HAS_CATALOGS) && !pattern.catalog.empty() &&
      !matches(pattern.catalog, session.catalog))
    return false;
  const std::string_view schema = schema_part(session, pattern);
  return (schema.empty() ? table.schema == session.schema : matches(schema, table.schema)) &&
         matches(pattern.table, table.name);
}

bool is_exposed(const View& view, const catalog::Table& table) {
  return is_covered(view, table, [&](std::string_view schema, std::string_view name) {
    const auto namesakes = view.catalog.tables(view.lease, {&name, 1}, view.age);
    return std::ranges::count(*namesakes[0], schema, &catalog::Table::schema) > 0;
  });
}

std::vector<catalog::Table> exposed_tables(const View& view) {
  return exposed_among(view, *view.catalog.listing(view.lease, view.age));
}

std::vector<catalog::Table> exposed_names(const View& view) {
  return exposed_among(view, catalog::list_names(view.lease));
}

std::vector<std::optional<catalog::Table>> resolve_tables(const View& view, const sql::Statement& statement) {
  std::vector<std::string_view> names;
  for (const sql::TableRef& table : statement.tables) names.push_back(table.name);
  const auto namesakes = view.catalog.tables(view.lease, names, view.age);

  std::vector<std::optional<catalog::Table>> tables(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const auto* table = resolve(view.session(), statement.tables[i], *namesakes[i])) tables[i] = *table;
  }
  return tables;
}

void check_tables(const View& view, const sql::Statement& statement) {
  check_credentials(view, statement);
  if (exposes_everything(view.settings)) return;
  if (statement.lists_metadata || sql::calls_system_report(statement)) {
    throw Error(
        ErrorCode::access_denied,
        fmt::format(
            "Source '{}' exposes only some tables, and this statement could show more than those. Use the "
            "tools that list tables and columns.",
            view.settings.name));
  }

  if (statement.syntax.dialect->name == "standard") check_cte_names(view, statement);

  const auto tables = resolve_tables(view, statement);
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const sql::TableRef& written = statement.tables[i];
    if (tables[i] ? is_exposed(view, *tables[i]) : is_exposed_as_written(view, written)) continue;
    // Close names are looked for only once the refusal is final.
    const std::string close =
        view.age == catalog::fresh ? close_tables(view.session(), written.name, exposed_names(view)) : "";
    throw Error(ErrorCode::access_denied,
                fmt::format("Source '{}' exposes no table {}.{}", view.settings.name,
                            dotted(written.schema, written.name), close));
  }
}

}  // namespace sluice::access
