#include "access/tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "access/side_doors.hpp"
#include "access/state.hpp"
#include "base/state_tables.hpp"
#include "sql/builtins.hpp"

namespace sluice::access {
namespace {

bool source_exposes(const View& view, Coverage& coverage, const catalog::Table& table) {
  return !is_state_table(table.name) && coverage.of(view.settings.tables, table) != Cover::none;
}

std::vector<catalog::Table> exposed_among(const View& view, const std::vector<catalog::Table>& all) {
  Coverage coverage(view, all);
  const auto may_be_granted = [&](const catalog::Table& table) {
    return std::ranges::any_of(view.policy.grants(), [&](const config::Grant& grant) {
      return coverage.of(grant.tables, table) != Cover::none;
    });
  };
  std::vector<catalog::Table> named;
  std::ranges::copy_if(all, std::back_inserter(named), [&](const auto& table) {
    return source_exposes(view, coverage, table) && may_be_granted(table);
  });
  if (!view.policy.is_restricted()) return named;

  const std::vector<SharedStanding> standings = standings_of(view, named);
  std::vector<catalog::Table> exposed;
  for (std::size_t i = 0; i < named.size(); ++i) {
    if (standings[i]->readable) exposed.push_back(std::move(named[i]));
  }
  return exposed;
}

/// A name with its schema needs no search, so it can be judged even if the catalog spells it otherwise. A
/// policy needs more than a name.
bool is_exposed_as_written(const View& view, const sql::TableRef& table) {
  return !view.policy.is_restricted() && !table.schema.empty() && view.session().has(SLUICE_HAS_SCHEMAS) &&
         is_exposed(view, {std::string(table.schema), std::string(table.name), {}, {}, {}});
}

/// An unknown engine may prefer a table to a CTE of the same name, as H2 does, and fold other letters than
/// ASCII's in its own way.
void check_cte_names(const View& view, const sql::Statement& statement) {
  std::vector<std::string_view> names;
  for (const sql::Cte& cte : statement.ctes) names.push_back(cte.name);
  const auto namesakes = view.catalog.tables(view.lease, names, view.age);
  const auto is_open = [&](const catalog::Table& table) {
    return is_exposed(view, table) &&
           !(view.policy.has_column_rules() && standings_of(view, {&table, 1})[0]->ruled);
  };
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::all_of(names[i], is_ascii) && std::ranges::all_of(*namesakes[i], is_open)) continue;
    throw Error(
        ErrorCode::access_denied,
        fmt::format("A CTE cannot be named {} here. Give it another name, in ASCII.", dotted({}, names[i])));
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

bool is_exposed(const View& view, const catalog::Table& table) {
  Coverage coverage(view);
  return source_exposes(view, coverage, table) &&
         (!view.policy.is_restricted() || standings_of(view, {&table, 1})[0]->readable);
}

std::vector<catalog::Table> exposed_tables(const View& view) {
  return exposed_among(view, *view.catalog.listing(view.lease, view.age));
}

std::vector<catalog::Table> exposed_names(const View& view) {
  return exposed_among(view, *view.catalog.names(view.lease, view.age));
}

bool sees_everything(const View& view) {
  return !view.policy.is_restricted() && covers_everything(view.settings.tables);
}

Error not_exposed(const View& view, std::string_view schema, std::string_view name) {
  // Close names are looked for only once the refusal is final.
  const std::string close =
      view.age == catalog::fresh ? close_tables(view.session(), name, exposed_names(view)) : "";
  return {ErrorCode::access_denied,
          fmt::format("Source '{}' exposes no table {}{}.{}{}", view.settings.name, dotted(schema, name),
                      view.policy.is_restricted() ? " to your roles" : "", close.empty() ? "" : " ", close)};
}

std::vector<SharedStanding> check_tables(const View& view, const sql::Statement& statement) {
  check_credentials(view, statement);
  check_state(view, statement);
  if (sees_everything(view)) return {};
  if (view.policy.is_restricted()) check_side_doors(view, statement);
  if (statement.lists_metadata || sql::calls_system_report(statement)) {
    throw Error(
        ErrorCode::access_denied,
        fmt::format(
            "Source '{}' exposes only some tables, and this statement could reach more than those. Use the "
            "tools that list tables and columns.",
            view.settings.name));
  }
  if (statement.syntax.dialect->name == "standard") check_cte_names(view, statement);

  const auto tables = resolve_tables(view, statement);
  Coverage coverage(view);
  std::vector<SharedStanding> standings;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const sql::TableRef& written = statement.tables[i];
    const bool is_new = !tables[i] && written.written && statement.kind == sql::StatementKind::other_write;
    bool exposed = tables[i] ? source_exposes(view, coverage, *tables[i])
                             : is_new || is_exposed_as_written(view, written);
    if (exposed && view.policy.is_restricted()) {
      const Wanted wanted = view.policy.has_column_rules() ? Wanted::columns : Wanted::rights;
      standings.push_back(is_new ? std::make_shared<const Standing>()
                                 : standings_of(view, {&*tables[i], 1}, wanted)[0]);
      exposed = (is_new || standings.back()->readable) &&
                (written.catalog.empty() ||
                 catalog::same_name(view.session(), written.catalog, view.session().catalog));
    }
    if (!exposed) throw not_exposed(view, written.schema, written.name);
  }
  return standings;
}

}  // namespace sluice::access
