#include "access/patterns.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sluice::access {
namespace {

std::string_view schema_part(const source::Session& session, const config::TablePattern& pattern) {
  // JDBC calls a MySQL database a catalog.
  return pattern.schema.empty() && !session.has(SLUICE_HAS_CATALOGS) ? pattern.catalog : pattern.schema;
}

bool has_wildcard(std::string_view part) {
  return part.find('*') != std::string_view::npos;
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

bool applies(const source::Session& session, const config::ColumnPattern& rule, const catalog::Table& table) {
  return fits(session, rule.table, table) ||
         (table.reached_by_bare_name && schema_part(session, rule.table).empty() &&
          matches(rule.table.table, table.name));
}

Cover Coverage::of(std::span<const config::TablePattern> patterns, const catalog::Table& table) {
  const source::Session& session = view_.session();
  const auto literally = [](std::string_view part, std::string_view actual) {
    return part.empty() || has_wildcard(part) ? actual : part;
  };
  Cover cover = Cover::none;
  for (const config::TablePattern& pattern : patterns) {
    if (!fits(session, pattern, table)) continue;
    const std::string_view schema = literally(schema_part(session, pattern), table.schema);
    const std::string_view name = literally(pattern.table, table.name);
    const bool same =
        catalog::same_name(session, schema, table.schema) && catalog::same_name(session, name, table.name);
    if (!same && exists(schema, name)) continue;
    if (!has_wildcard(pattern.table) && !has_wildcard(schema_part(session, pattern))) return Cover::by_name;
    cover = Cover::by_wildcard;
  }
  return cover;
}

bool Coverage::exists(std::string_view schema, std::string_view name) {
  if (all_.empty()) {
    const auto namesakes = view_.catalog.tables(view_.lease, {&name, 1}, view_.age);
    return std::ranges::count(*namesakes[0], schema, &catalog::Table::schema) > 0;
  }
  if (names_.empty()) {
    for (const catalog::Table& table : all_) names_.emplace(table.schema, table.name);
  }
  return names_.contains({schema, name});
}

}  // namespace sluice::access
