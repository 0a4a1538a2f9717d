#include "access/shapes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "access/sights.hpp"
#include "access/tables.hpp"
#include "base/state_tables.hpp"
#include "base/text.hpp"

namespace sluice::access {
namespace {

/// What the caller may see of the table at the other end of a foreign key.
bool sees_columns(const View& view, const catalog::Table& table, std::span<const std::string> columns) {
  if (!is_exposed(view, table)) return false;
  if (!view.policy.has_column_rules()) return true;
  const SharedStanding standing = standings_of(view, {&table, 1})[0];
  return std::ranges::none_of(
      columns, [&](const std::string& name) { return standing->sights.of(name) == Sight::denied; });
}

bool mentions_any(std::string_view text, const Sights& sights, Sight least) {
  for (std::size_t i = 0; i < sights.of_columns.size(); ++i) {
    if (sights.of_columns[i] >= least && may_mention(text, (*sights.columns)[i].name)) return true;
  }
  return false;
}

void hide_columns(VisibleShape& shape, const Sights& sights) {
  // The shape may be newer than the standing, and then a column that the latter lacks has not been judged.
  shape.lacks_columns =
      std::erase_if(shape.columns, [&](const catalog::Column& column) {
        return std::ranges::count(sights.visible, column.name, &sql::TableColumn::name) == 0;
      }) > 0;
  shape.sights.clear();
  for (catalog::Column& column : shape.columns) {
    shape.sights.push_back(sights.of(column.name));
    if (shape.sights.back() == Sight::masked) {
      // A default, or the list of an enum, gives values away. That there is a default does not.
      if (column.default_value) column.default_value = "***";
      if (column.type.find('\'') != std::string::npos)
        column.type.resize(std::min(column.type.find('('), column.type.size()));
      column.values.clear();
    } else if (column.default_value && mentions_any(*column.default_value, sights, Sight::denied) &&
               column.generated) {
      column.default_value = "generated";
    }
  }
}

bool is_hidden_index(const catalog::Index& index, const Sights& sights) {
  // A condition or an expression can hold a masked column's values.
  const auto tells = [&](const std::string& text) {
    return text.empty() ? sights.restricts() : mentions_any(text, sights, Sight::masked);
  };
  return (index.partial && tells(index.condition)) ||
         std::ranges::any_of(index.parts, [&](const catalog::Index::Part& part) {
           return part.column.empty() ? tells(part.expression) : sights.of(part.column) == Sight::denied;
         });
}

void hide_structure(const View& view, VisibleShape& shape, const Sights& sights) {
  const auto has_denied = [&](std::span<const std::string> columns) {
    return std::ranges::any_of(columns,
                               [&](const std::string& name) { return sights.of(name) == Sight::denied; });
  };
  std::size_t hidden =
      std::erase_if(shape.keys, [&](const catalog::Key& key) { return has_denied(key.columns); });
  for (catalog::Key& key : shape.keys) {
    if (key.kind != catalog::Key::Kind::foreign ||
        sees_columns(view, {key.target_schema, key.target_table, {}, {}, {}}, key.target_columns))
      continue;
    key.target_schema.clear();
    key.target_table.clear();
    key.target_columns.assign(key.columns.size(), {});
  }
  if (shape.indexes)
    hidden += std::erase_if(*shape.indexes,
                            [&](const catalog::Index& index) { return is_hidden_index(index, sights); });
  if (shape.referrers) {
    hidden += std::erase_if(*shape.referrers, [&](const catalog::Referrer& referrer) {
      return has_denied(referrer.key.target_columns) ||
             !sees_columns(view, {referrer.schema, referrer.table, {}, {}, {}}, referrer.key.columns);
    });
  }
  if (shape.triggers && view.policy.is_restricted()) {
    for (catalog::Trigger& trigger : *shape.triggers) trigger.body.clear();
  }
  shape.lacks_structure = hidden > 0;
}

}  // namespace

std::vector<VisibleShape> visible_shapes(const View& view, std::span<const catalog::Table> tables,
                                         catalog::Detail detail) {
  std::vector<SharedStanding> standings(tables.size(), std::make_shared<const Standing>());
  if (view.policy.is_restricted()) standings = standings_of(view, tables);
  Coverage coverage(view);
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (is_state_table(tables[i].name) || coverage.of(view.settings.tables, tables[i]) == Cover::none ||
        (view.policy.is_restricted() && !standings[i]->readable)) {
      throw not_exposed(view, tables[i].reached_by_bare_name ? "" : tables[i].schema, tables[i].name);
    }
  }

  // The tables at the other ends of keys are many, and only their names are at stake.
  View lenient = view;
  lenient.age = std::max(view.age, catalog::recent);
  std::vector<VisibleShape> visible;
  for (catalog::Shape& shape : view.catalog.shapes(view.lease, tables, view.age, detail)) {
    const Standing& standing = *standings[visible.size()];
    VisibleShape& seen = visible.emplace_back();
    static_cast<catalog::Shape&>(seen) = std::move(shape);
    seen.sights.assign(seen.columns.size(), Sight::open);
    if (standing.ruled) hide_columns(seen, standing.sights);
    if (!sees_everything(view)) hide_structure(lenient, seen, standing.sights);
  }
  return visible;
}

std::vector<std::optional<VisibleShape>> visible_shapes(const View& view, const sql::Statement& statement,
                                                        catalog::Detail detail) {
  check_tables(view, statement);
  const auto resolved = resolve_tables(view, statement);
  std::vector<catalog::Table> tables;
  for (const std::optional<catalog::Table>& table : resolved) {
    if (table) tables.push_back(*table);
  }
  std::vector<VisibleShape> found = visible_shapes(view, tables, detail);
  auto next = found.begin();
  std::vector<std::optional<VisibleShape>> shapes(resolved.size());
  for (std::size_t i = 0; i < resolved.size(); ++i) {
    if (resolved[i]) shapes[i] = std::move(*next++);
  }
  return shapes;
}

Sight sight_by_name(const View& view, const catalog::Table& table, std::string_view column) {
  if (!view.policy.has_column_rules()) return Sight::open;
  Sight sight = Sight::denied;
  for (const config::Grant& grant : view.policy.grants()) {
    const auto is_match = [&](const config::TablePattern& pattern) {
      return fits(view.session(), pattern, table);
    };
    if (std::ranges::none_of(grant.tables, is_match)) continue;
    Rules rules;
    rules.add(view.session(), grant, table);
    sight = std::min(sight, rules.of(column));
  }
  return sight;
}

bool sees_plan_details(const View& view, const sql::Statement& statement) {
  return sees_everything(view) ||
         std::ranges::all_of(resolve_tables(view, statement), [&](const auto& table) {
           return table && standings_of(view, {&*table, 1})[0]->plain;
         });
}

std::vector<std::string> unmatched_rules(const View& view) {
  std::vector<std::string> faults;
  const auto listed = view.catalog.names(view.lease, view.age);
  const auto is_matched = [&](const config::ColumnPattern& rule) {
    // A listing has no partitions.
    const std::string_view name = rule.table.table;
    std::vector<catalog::Table> tables = *view.catalog.tables(view.lease, {&name, 1}, view.age)[0];
    tables.insert(tables.end(), listed->begin(), listed->end());
    std::erase_if(tables, [&](const catalog::Table& table) { return !applies(view.session(), rule, table); });
    return std::ranges::any_of(view.catalog.columns(view.lease, tables, view.age), [&](const auto& columns) {
      return std::ranges::any_of(
          *columns, [&](const catalog::Column& column) { return matches(rule.column, column.name); });
    });
  };
  for (const config::Grant& grant : view.policy.grants()) {
    for (const auto& [setting, rules] :
         {std::pair("deny_columns", &grant.deny_columns), std::pair("mask_columns", &grant.mask_columns)}) {
      for (const config::ColumnPattern& rule : *rules) {
        if (is_matched(rule)) continue;
        faults.push_back(
            fmt::format("\"{}\" in {} of role '{}' matches no column of source '{}', so it protects nothing.",
                        rule.written, setting, grant.role, view.settings.name));
      }
    }
  }
  return faults;
}

}  // namespace sluice::access
