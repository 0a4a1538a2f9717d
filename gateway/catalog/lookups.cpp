#include "catalog/lookups.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <sluice/driver.hpp>
#include <tuple>

#include "base/text.hpp"

namespace sluice::catalog {
namespace {

/// Keeps a lookup within any engine's limit on parameters.
constexpr std::size_t names_at_once = 500;

/// A row of an answer, which may lack the last columns.
struct Fields {
  std::span<const source::Cell> cells;

  bool has(std::size_t i) const { return i < cells.size() && cells[i].kind != SLUICE_NULL; }
  std::string text(std::size_t i) const { return std::string(has(i) ? sdk::view(cells[i]) : ""); }
  bool truth(std::size_t i, bool if_unknown) const {
    return has(i) ? sdk::view(cells[i]) == "1" : if_unknown;
  }

  std::uint32_t number(std::size_t i, std::uint32_t if_unknown) const {
    if (has(i)) std::from_chars(cells[i].data, cells[i].data + cells[i].size, if_unknown);
    return if_unknown;
  }
};

/// With no names it asks once, for everything.
void look_up(source::Lease& lease, std::int32_t subject, std::string_view schema,
             std::span<const std::string> names, const auto& take) {
  do {
    const auto some = names.first(std::min(names.size(), names_at_once));
    source::Rows rows = lease.lookup(subject, schema, some);
    while (rows.next()) take(Fields{rows.row()});
    rows.close();
    names = names.subspan(some.size());
  } while (!names.empty());
}

/// Gives `take` each row that is about one of `tables`, with that table's index.
void look_up_about(source::Lease& lease, std::int32_t subject, std::span<const Table> tables,
                   const auto& take) {
  std::map<std::string, std::vector<std::string>> names_by_schema;
  std::map<std::pair<std::string, std::string>, std::size_t> indexes;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    names_by_schema[tables[i].schema].push_back(tables[i].name);
    indexes[{tables[i].schema, tables[i].name}] = i;
  }
  for (const auto& group : names_by_schema) {
    look_up(lease, subject, group.first, group.second, [&](Fields row) {
      const auto found = indexes.find({group.first, row.text(1)});
      if (found != indexes.end() && row.text(0) == group.first) take(found->second, row);
    });
  }
}

std::vector<Table> read_tables(source::Lease& lease, std::int32_t subject,
                               std::span<const std::string> names) {
  std::vector<Table> tables;
  look_up(lease, subject, {}, names, [&](Fields row) {
    tables.push_back({row.text(0), row.text(1), row.text(2), row.text(3), row.text(4),
                      row.truth(5, row.text(0) == lease.session().schema)});
  });
  return tables;
}

std::vector<Table> in_order(const source::Session& session, std::vector<Table> tables) {
  std::ranges::sort(tables, {}, [&](const Table& table) {
    return std::tuple<bool, std::string_view, std::string_view>(table.schema != session.schema, table.schema,
                                                                table.name);
  });
  return tables;
}

}  // namespace

bool same_name(const source::Session& session, std::string_view a, std::string_view b) {
  return session.has(SLUICE_NAMES_IGNORE_CASE) ? equal_ignoring_case(a, b) : a == b;
}

std::vector<Table> list_tables(source::Lease& lease) {
  return in_order(lease.session(), tables_named(lease, {}));
}

std::vector<Table> list_names(source::Lease& lease) {
  std::vector<Table> tables = read_tables(lease, SLUICE_LOOKUP_TABLE_NAMES, {});
  return tables.empty() ? list_tables(lease) : in_order(lease.session(), std::move(tables));
}

std::vector<Table> tables_named(source::Lease& lease, std::span<const std::string> names) {
  return read_tables(lease, SLUICE_LOOKUP_TABLES, names);
}

std::vector<Function> functions_named(source::Lease& lease, std::span<const std::string> names) {
  using enum Function::Origin;
  std::vector<Function> functions;
  look_up(lease, SLUICE_LOOKUP_FUNCTIONS, {}, names, [&](Fields row) {
    const std::string origin = row.text(3);
    functions.push_back({row.text(0), row.text(1), row.truth(2, true),
                         origin == "builtin"     ? builtin
                         : origin == "extension" ? extension
                                                 : user,
                         row.truth(4, true), row.number(5, 0), row.number(6, UINT32_MAX),
                         row.truth(7, true)});
  });
  return functions;
}

std::vector<std::vector<Column>> columns_of(source::Lease& lease, std::span<const Table> tables) {
  std::vector<std::vector<Column>> columns(tables.size());
  look_up_about(lease, SLUICE_LOOKUP_COLUMNS, tables, [&](std::size_t table, Fields row) {
    columns[table].push_back({row.text(2), row.text(3), row.truth(4, true),
                              row.has(5) ? std::optional(row.text(5)) : std::nullopt, row.text(6)});
  });
  return columns;
}

std::vector<std::vector<Key>> keys_of(source::Lease& lease, std::span<const Table> tables) {
  using enum Key::Kind;
  std::vector<std::vector<Key>> keys(tables.size());
  std::vector<std::string> last_names(tables.size());
  look_up_about(lease, SLUICE_LOOKUP_KEYS, tables, [&](std::size_t table, Fields row) {
    const Key::Kind kind = row.text(3) == "primary" ? primary : row.text(3) == "foreign" ? foreign : unique;
    if (keys[table].empty() || keys[table].back().kind != kind || last_names[table] != row.text(2)) {
      keys[table].push_back({kind, {}, row.text(5), row.text(6), {}});
      last_names[table] = row.text(2);
    }
    keys[table].back().columns.push_back(row.text(4));
    keys[table].back().target_columns.push_back(row.text(7));
  });
  return keys;
}

std::vector<std::string> excess_rights(source::Lease& lease) {
  std::vector<std::string> rights;
  look_up(lease, SLUICE_LOOKUP_EXCESS_RIGHTS, {}, {}, [&](Fields row) { rights.push_back(row.text(0)); });
  return rights;
}

}  // namespace sluice::catalog
