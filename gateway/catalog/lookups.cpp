#include "catalog/lookups.hpp"

#include <algorithm>
#include <charconv>
#include <functional>
#include <map>
#include <sluice/driver.hpp>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "catalog/types.hpp"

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

  template <typename Number>
  Number number(std::size_t i, Number if_unknown) const {
    if (has(i)) std::from_chars(cells[i].data, cells[i].data + cells[i].size, if_unknown);
    return if_unknown;
  }
};

/// With no names it asks once, for everything.
void look_up(source::Lease& lease, std::int32_t subject, std::string_view schema,
             std::span<const std::string> names, const std::function<void(Fields)>& take) {
  do {
    const auto some = names.first(std::min(names.size(), names_at_once));
    source::Rows rows = lease.lookup(subject, schema, some);
    while (rows.next()) take(Fields{rows.row()});
    rows.close();
    names = names.subspan(some.size());
  } while (!names.empty());
}

/// Gives `take` each row that is about one of `tables`, with that table's index. The row names its schema in
/// the column `at`, and its table in the next.
void look_up_about(source::Lease& lease, std::int32_t subject, std::span<const Table> tables,
                   const std::function<void(std::size_t, Fields)>& take, std::size_t at = 0) {
  const bool any_case = lease.session().has(SLUICE_NAMES_IGNORE_CASE);
  const auto key_of = [&](const std::string& name) { return any_case ? to_lower(name) : name; };
  struct Asked {
    std::vector<std::string> names;
    std::multimap<std::string, std::size_t> indexes;
  };
  std::map<std::string, Asked> by_schema;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    Asked& asked = by_schema[tables[i].schema];
    if (!asked.indexes.contains(key_of(tables[i].name))) asked.names.push_back(tables[i].name);
    asked.indexes.emplace(key_of(tables[i].name), i);
  }
  for (const auto& group : by_schema) {
    look_up(lease, subject, group.first, group.second.names, [&](Fields row) {
      if (key_of(row.text(at)) != key_of(group.first)) return;
      const auto [first, end] = group.second.indexes.equal_range(key_of(row.text(at + 1)));
      for (auto found = first; found != end; ++found) take(found->second, row);
    });
  }
}

/// Whether the row is the first of a key or an index. `last` is what told the one before it apart.
bool starts_another(Fields row, std::string& last) {
  const std::string identity = row.text(0) + '\0' + row.text(1) + '\0' + row.text(2) + '\0' + row.text(3);
  return std::exchange(last, identity) != identity;
}

Key::Action action_from(std::string_view words) {
  using enum Key::Action;
  if (words == "CASCADE") return cascade;
  if (words == "SET NULL") return set_null;
  if (words == "SET DEFAULT") return set_default;
  return words == "RESTRICT" || words == "NO ACTION" ? refuse : unknown;
}

Key key_from(Fields row) {
  using enum Key::Kind;
  const Key::Kind kind = row.text(3) == "primary" ? primary : row.text(3) == "foreign" ? foreign : unique;
  return {kind, {}, row.text(5), row.text(6), {}, action_from(row.text(8)), action_from(row.text(9))};
}

void add_member(Fields row, Key& key) {
  key.columns.push_back(row.text(4));
  key.target_columns.push_back(row.text(7));
}

void add_read(Fields row, std::vector<Origins::Relative>& reads) {
  const auto known = std::ranges::find_if(
      reads, [&](const auto& read) { return read.schema == row.text(3) && read.table == row.text(4); });
  if (known == reads.end()) {
    reads.push_back({row.text(3), row.text(4), {}});
    if (row.has(5)) reads.back().columns.push_back(row.text(5));
  } else if (!row.has(5)) {
    known->columns.clear();
  } else if (!known->columns.empty()) {
    known->columns.push_back(row.text(5));
  }
}

/// A row shows that the login can see the table's list, whatever the driver has said.
template <typename Thing>
std::vector<Thing>& seen(std::optional<std::vector<Thing>>& list) {
  return list ? *list : list.emplace();
}

void add_indexes(source::Lease& lease, std::span<const Table> tables, std::span<Shape> shapes) {
  std::vector<std::string> last(tables.size());
  look_up_about(lease, SLUICE_LOOKUP_INDEXES, tables, [&](std::size_t table, Fields row) {
    std::vector<Index>& indexes = seen(shapes[table].indexes);
    if (starts_another(row, last[table])) {
      const bool primary = row.text(3) == "primary";
      indexes.push_back({row.text(2),
                         {},
                         primary,
                         primary || row.text(3) == "unique",
                         row.truth(5, false),
                         row.text(6),
                         row.text(4)});
    }
    indexes.back().parts.push_back({row.text(7), row.text(8), row.truth(9, false), row.truth(10, false)});
  });
}

void add_effects(source::Lease& lease, std::span<const Table> tables, std::span<Shape> shapes) {
  look_up_about(lease, SLUICE_LOOKUP_TRIGGERS, tables, [&](std::size_t table, Fields row) {
    using enum Trigger::Event;
    const std::string event = row.text(3);
    seen(shapes[table].triggers)
        .push_back({row.text(2),
                    event == "INSERT"   ? insert
                    : event == "UPDATE" ? update
                    : event == "DELETE" ? remove
                                        : truncate,
                    row.text(4)});
  });
  std::vector<std::string> last(tables.size());
  const auto add_referrer = [&](std::size_t table, Fields row) {
    std::vector<Referrer>& referrers = seen(shapes[table].referrers);
    if (starts_another(row, last[table])) referrers.push_back({row.text(0), row.text(1), key_from(row)});
    add_member(row, referrers.back().key);
  };
  look_up_about(lease, SLUICE_LOOKUP_REFERRERS, tables, add_referrer, /*at=*/5);
}

Table table_from(const source::Session& session, Fields row) {
  return {row.text(0), row.text(1), row.text(2),
          row.text(3), row.text(4), row.truth(5, row.text(0) == session.schema)};
}

std::vector<Table> read_tables(source::Lease& lease, std::int32_t subject,
                               std::span<const std::string> names) {
  std::vector<Table> tables;
  look_up(lease, subject, {}, names, [&](Fields row) { tables.push_back(table_from(lease.session(), row)); });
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

std::vector<Table> described(source::Lease& lease, std::span<const Table> tables) {
  std::vector<Table> found;
  look_up_about(lease, SLUICE_LOOKUP_TABLES, tables,
                [&](std::size_t, Fields row) { found.push_back(table_from(lease.session(), row)); });
  return found;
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
                         row.truth(4, true), row.number(5, 0U), row.number(6, UINT32_MAX),
                         row.truth(7, true)});
  });
  return functions;
}

std::vector<std::vector<Column>> columns_of(source::Lease& lease, std::span<const Table> tables) {
  std::vector<std::vector<Column>> columns(tables.size());
  look_up_about(lease, SLUICE_LOOKUP_COLUMNS, tables, [&](std::size_t table, Fields row) {
    Column& column = columns[table].emplace_back();
    column.name = row.text(2);
    column.type = row.text(3);
    column.nullable = row.truth(4, true);
    if (row.has(5)) column.default_value = row.text(5);
    column.remarks = row.text(6);
    const std::string traits = ' ' + row.text(7) + ' ';
    const auto is = [&](std::string_view trait) { return traits.find(trait) != std::string::npos; };
    column.generated = is(" generated ");
    column.auto_assigned = is(" assigned ");
    column.always_assigned = is(" always ");
    column.changes_on_update = is(" touched ");
    column.hidden = is(" hidden ");
    column.internal = is(" internal ");
    read_type(row.has(8) ? row.text(8) : column.type, !is(" loose "), column);
  });
  return columns;
}

std::vector<std::vector<Key>> keys_of(source::Lease& lease, std::span<const Table> tables) {
  std::vector<std::vector<Key>> keys(tables.size());
  std::vector<std::string> last(tables.size());
  look_up_about(lease, SLUICE_LOOKUP_KEYS, tables, [&](std::size_t table, Fields row) {
    if (starts_another(row, last[table])) keys[table].push_back(key_from(row));
    add_member(row, keys[table].back());
  });
  return keys;
}

std::vector<Origins> origins_of(source::Lease& lease, std::span<const Table> tables) {
  std::vector<Origins> all(tables.size());
  look_up_about(lease, SLUICE_LOOKUP_ORIGINS, tables, [&](std::size_t table, Fields row) {
    Origins& origins = all[table];
    const std::string relation = row.text(2);
    if (relation == "query") {
      origins.sql = row.text(5);
    } else if (relation == "reads") {
      add_read(row, origins.reads);
    } else if (relation == "parent" || relation == "child") {
      (relation == "parent" ? origins.parents : origins.children).push_back({row.text(3), row.text(4), {}});
    } else if (relation == "filtered") {
      origins.filtered = true;
    } else {
      origins.opaque = true;
    }
  });
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const auto is = [&](std::string_view kind) { return matches(kind, tables[i].kind); };
    if (all[i].sql.empty() && all[i].reads.empty())
      all[i].opaque |= is("*view") || is("synonym") || is("alias") || is("*link*");
  }
  return all;
}

std::vector<Shape> shapes_of(source::Lease& lease, std::span<const Table> tables, Detail detail) {
  std::vector<Shape> shapes(tables.size());
  auto columns = columns_of(lease, tables);
  for (std::size_t i = 0; i < tables.size(); ++i) {
    shapes[i].table = tables[i];
    shapes[i].columns = std::move(columns[i]);
  }
  if (detail == Detail::columns) return shapes;

  auto keys = keys_of(lease, tables);
  for (std::size_t i = 0; i < tables.size(); ++i) shapes[i].keys = std::move(keys[i]);
  look_up_about(lease, SLUICE_LOOKUP_FACTS, tables, [&](std::size_t table, Fields row) {
    Shape& shape = shapes[table];
    if (row.has(2)) shape.rows = row.number<std::uint64_t>(2, 0);
    if (row.has(3)) shape.transactional = row.truth(3, false);
    if (row.truth(4, false)) shape.indexes.emplace();
    if (detail == Detail::effects && row.truth(5, false)) shape.triggers.emplace();
    if (detail == Detail::effects && row.truth(6, false)) shape.referrers.emplace();
  });
  add_indexes(lease, tables, shapes);
  const sql::Syntax syntax = sql::dialect_or_standard(lease.session().dialect).default_syntax();
  look_up_about(lease, SLUICE_LOOKUP_CHECKS, tables, [&](std::size_t table, Fields row) {
    read_checks(syntax, row.text(2), row.text(3), shapes[table].columns);
  });
  if (detail == Detail::effects) add_effects(lease, tables, shapes);
  return shapes;
}

std::vector<std::string> excess_rights(source::Lease& lease) {
  std::vector<std::string> rights;
  look_up(lease, SLUICE_LOOKUP_EXCESS_RIGHTS, {}, {}, [&](Fields row) { rights.push_back(row.text(0)); });
  return rights;
}

}  // namespace sluice::catalog
