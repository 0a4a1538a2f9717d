// The checks of `lookup`.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "checks.hpp"
#include "connection.hpp"

namespace sluice::kit {
namespace {

std::string lower(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

/// The row of the scratch table in the list of all tables. Without one, that of any table.
Row listed_table(Connection& connection, const Trial& trial) {
  const Rows tables = connection.look_up(SLUICE_LOOKUP_TABLES, 6);
  for (const Row& table : tables) {
    if (!trial.has_table || lower(table[1].text) == trial.name) return table;
  }
  require(!trial.has_table, "the list of tables lacks " + trial.name);
  throw Verdict{Outcome::not_tried, "the database has no table"};
}

/// An answer may hold more than was asked for.
Rows rows_about(Connection& connection, std::int32_t subject, const Row& table) {
  Rows rows = connection.look_up(subject, 8, table[1].text);
  std::erase_if(rows,
                [&](const Row& row) { return row[0].text != table[0].text || row[1].text != table[1].text; });
  return rows;
}

void require_list(std::string_view what, const std::vector<std::string>& found, std::string_view expected) {
  const std::string list = lower(fmt::to_string(fmt::join(found, ", ")));
  require(list == expected, fmt::format("the {} are given as ({}), not ({})", what, list, expected));
}

/// Where a driver says that it can tell all there is, a row that is missing misleads.
void require_what_facts_promise(Connection& connection, const Row& table) {
  const auto has = [&](std::int32_t subject, std::size_t at, std::string_view column) {
    return std::ranges::any_of(connection.look_up(subject, 8, table[1].text),
                               [&](const Row& row) { return lower(row[at].text) == column; });
  };
  for (const Row& facts : rows_about(connection, SLUICE_LOOKUP_FACTS, table)) {
    require(!facts[4].is_true() || has(SLUICE_LOOKUP_INDEXES, 7, "label"),
            "its indexes are said to be listed, but that of the unique key is not");
    require(!facts[6].is_true() || has(SLUICE_LOOKUP_REFERRERS, 4, "parent"),
            "the keys that point to it are said to be listed, but its own is not");
  }
  require(rows_about(connection, SLUICE_LOOKUP_ORIGINS, table).empty(), "an ordinary table is given origins");
}

}  // namespace

std::string check_catalog(const Trial& trial) {
  Connection connection(trial);
  constexpr std::int32_t unknown_subject = 1000;
  require(connection.look_up(unknown_subject, 1).empty(), "an unknown subject has rows");
  connection.look_up(SLUICE_LOOKUP_COLUMNS, 1, "it's \"no\" `table` \\");
  connection.look_up(SLUICE_LOOKUP_EXCESS_RIGHTS, 1);
  if (connection.flags() & SLUICE_LISTS_FUNCTIONS) {
    require(!connection.look_up(SLUICE_LOOKUP_FUNCTIONS, 1, "abs").empty(), "the function abs is not listed");
  }

  const Row table = listed_table(connection, trial);
  require(rows_about(connection, SLUICE_LOOKUP_TABLES, table).size() == 1,
          table[1].text + " is not found exactly once by its name");
  std::vector<std::string> columns;
  for (const Row& column : rows_about(connection, SLUICE_LOOKUP_COLUMNS, table)) {
    require(!column[3].text.empty(), "no type is given for the column " + column[2].text);
    columns.push_back(column[2].text + (column[4].text == "0" ? " not null" : ""));
  }
  require(!columns.empty(), table[1].text + " has no columns");
  if (!trial.has_table) return "only that " + table[1].text + " is found and has columns";

  require(table[2].text == "table", fmt::format("the kind of a table is given as '{}'", table[2].text));
  require(table[5].text == "1", "a table that a bare name reaches is not marked so");
  require_list("columns", columns, "id not null, label not null, parent, amount");
  return "";
}

std::string check_keys(const Trial& trial) {
  if (!trial.has_table) throw Verdict{Outcome::not_tried, "there is no scratch table"};
  Connection connection(trial);
  std::vector<std::string> keys;
  for (const Row& key : rows_about(connection, SLUICE_LOOKUP_KEYS, listed_table(connection, trial))) {
    keys.push_back(key[3].text + ' ' + key[4].text);
    if (key[3].text == "foreign") keys.back() += fmt::format(" to {}.{}", key[6].text, key[7].text);
  }
  if (keys.empty()) throw Verdict{Outcome::unsupported, "the driver lists no keys"};
  std::ranges::sort(keys);
  require_list("keys", keys, fmt::format("foreign parent to {}.id, primary id, unique label", trial.name));
  require_what_facts_promise(connection, listed_table(connection, trial));
  return "";
}

}  // namespace sluice::kit
