#include "writes/rollback_steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "sql/binding.hpp"

namespace sluice::writes {

bool Subject::is_foreseeable(sql::Index node, std::span<const sql::Index> besides) const {
  if (node == sql::no_index) return false;
  const sql::Statement& write = clauses.statement();
  const auto may_be_masked = [&](const sql::ColumnRef& reference) {
    return std::ranges::any_of(shapes, [&](const std::optional<access::VisibleShape>& shape) {
      for (std::size_t i = 0; shape && i < shape->columns.size(); ++i) {
        if (shape->sights[i] != access::Sight::open &&
            (reference.star || sql::names_column(write.syntax, reference.name, shape->columns[i].name))) {
          return true;
        }
      }
      return shape && shape->lacks_columns && reference.star;
    });
  };
  for (sql::Index part = write.tree[node].first_descendant; part <= node; ++part) {
    if (std::ranges::any_of(besides, [&](sql::Index other) {
          return write.tree[other].first_descendant <= part && part <= other;
        }))
      continue;
    const sql::Node& inner = write.tree[part];
    const bool is_default = (inner.kind == sql::NodeKind::literal || inner.kind == sql::NodeKind::form) &&
                            equal_ignoring_case(write.tokens[inner.token].value, "default");
    if (is_default || chance.at(part) ||
        (inner.kind == sql::NodeKind::column && may_be_masked(write.columns[inner.entry]))) {
      return false;
    }
  }
  return true;
}

Gap no_unique_key(const WrittenTable& table) {
  return {
      fmt::format("{} has no unique key to find the rows by. If some columns serve as one, name them in "
                  "primaryKeyColumns.",
                  table.text().name)};
}

Gap unknown_keys(const TableText& table, const Columns& key) {
  return {
      fmt::format("The values of the key ({}) are generated, or not known beforehand.", table.names(key))};
}

void require_distinct(const WrittenTable& table, const Columns& key, std::span<const Literals> rows) {
  const bool enforced = table.is_enforced(key);
  std::set<Literals> seen;
  for (const Literals& row : rows) {
    Literals values = values_at(row, key);
    for (std::string& value : values) {
      if (enforced) break;
      // A collation may overlook letter case, spaces and accents.
      value = to_lower(value);
      std::erase(value, ' ');
      if (rows.size() > 1 && std::ranges::any_of(value, [](char byte) { return (byte & 0x80) != 0; }))
        throw Gap{
            fmt::format("No index makes sure that the new values of ({}) differ.", table.text().names(key))};
    }
    if (!seen.insert(std::move(values)).second)
      throw Gap{fmt::format("It gives several rows the same ({}).", table.text().names(key))};
  }
}

Columns restorable(const WrittenTable& table, Columns changed) {
  std::erase_if(changed, [&](std::size_t place) { return table.column(place).generated; });
  table.require_open(changed);
  if (overlap(changed, table.all(&catalog::Column::always_assigned)))
    throw Gap{"It renumbers an identity column, which no UPDATE can set back."};
  return changed;
}

}  // namespace sluice::writes
