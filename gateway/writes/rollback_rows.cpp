#include "writes/rollback_rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace sluice::writes {

Columns operator+(Columns some, const Columns& more) {
  for (const std::size_t column : more) {
    if (std::ranges::count(some, column) == 0) some.push_back(column);
  }
  return some;
}

bool overlap(const Columns& some, const Columns& others) {
  return std::ranges::find_first_of(some, others) != some.end();
}

Literals values_at(const Literals& row, const Columns& columns) {
  Literals values;
  for (const std::size_t column : columns) values.push_back(row[column]);
  return values;
}

bool has_null(const Literals& row, const Columns& columns) {
  return std::ranges::any_of(columns, [&](std::size_t column) { return row[column] == null_literal; });
}

std::optional<std::vector<std::size_t>> in_order(std::size_t count,
                                                 std::span<const std::pair<std::size_t, std::size_t>> pairs) {
  std::vector<std::vector<std::size_t>> followers(count);
  std::vector<std::size_t> awaited(count), order;
  for (const auto& [first, second] : pairs) {
    if (first == second) continue;
    followers[first].push_back(second);
    ++awaited[second];
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (awaited[i] == 0) order.push_back(i);
  }
  for (std::size_t done = 0; done < order.size(); ++done) {
    for (const std::size_t follower : followers[order[done]]) {
      if (--awaited[follower] == 0) order.push_back(follower);
    }
  }
  return order.size() == count ? std::optional(order) : std::nullopt;
}

std::string TableText::names(const Columns& which) const {
  return join(values_at(columns, which));
}

std::string TableText::condition(const Columns& key, const Literals& row) const {
  std::vector<std::string> parts;
  for (const std::size_t column : key)
    parts.push_back(columns[column] + (row[column] == null_literal ? " IS " : " = ") + row[column]);
  return join(parts, " AND ");
}

std::string TableText::condition(const Columns& key, std::span<const Literals> rows) const {
  if (rows.size() == 1) return condition(key, rows[0]);
  std::vector<std::string> parts;
  if (key.size() == 1 &&
      std::ranges::none_of(rows, [&](const Literals& row) { return has_null(row, key); })) {
    for (const Literals& row : rows) parts.push_back(row[key[0]]);
    return fmt::format("{} IN ({})", columns[key[0]], join(parts));
  }
  // To SQLite a chain of ORs is as deep as it is long, and its limit is 1000.
  constexpr std::size_t longest_chain = 200;
  if (rows.size() > longest_chain) {
    return fmt::format("({})\n  OR ({})", condition(key, rows.first(rows.size() / 2)),
                       condition(key, rows.subspan(rows.size() / 2)));
  }
  for (const Literals& row : rows) parts.push_back(condition(key, row));
  return join(parts, "\n  OR ");
}

std::string TableText::insert(const Columns& which, std::span<const Literals> rows, bool overriding) const {
  std::vector<std::string> lines;
  for (const Literals& row : rows) lines.push_back("  (" + join(values_at(row, which)) + ')');
  return fmt::format("INSERT INTO {} ({}){} VALUES\n{};\n", name, names(which),
                     overriding ? " OVERRIDING SYSTEM VALUE" : "", join(lines, ",\n"));
}

std::string TableText::update(const Columns& which, const Literals& row, const std::string& where) const {
  std::vector<std::string> parts;
  for (const std::size_t column : which) parts.push_back(columns[column] + " = " + row[column]);
  return fmt::format("UPDATE {} SET {} WHERE {};\n", name, join(parts), where);
}

std::string Removal::statements(std::span<const Literals> rows) const {
  if (rows.empty()) return {};
  const std::string where = table.condition(key, rows);
  const Literals nulls(table.columns.size(), std::string(null_literal));
  return fmt::format("{}DELETE FROM {} WHERE {};\n",
                     cleared.empty() ? "" : table.update(cleared, nulls, where), table.name, where);
}

}  // namespace sluice::writes
