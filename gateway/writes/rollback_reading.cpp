// The members of WrittenTable that ask the database.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "access/errors.hpp"
#include "access/read.hpp"
#include "base/text.hpp"
#include "writes/rollback_table.hpp"

namespace sluice::writes {
namespace {

constexpr std::size_t rows_sought_at_once = 50;

std::span<const Literals> batch_at(std::span<const Literals> rows, std::size_t first) {
  return rows.subspan(first, std::min(rows_sought_at_once, rows.size() - first));
}

bool may_hold_a_date(std::string_view text) {
  for (std::size_t at = 1; (at = text.find_first_of("-/.:", at)) < text.size() - 1; ++at) {
    if (is_digit(text[at - 1]) && is_digit(text[at + 1])) return true;
  }
  return false;
}

}  // namespace

std::string WrittenTable::outputs(const Columns& columns, std::string_view qualifier) const {
  require_open(columns);
  std::vector<std::string> parts;
  for (const std::size_t place : columns)
    parts.push_back(engine_.selected(column(place), std::string(qualifier) + text_.columns[place]));
  return join(parts);
}

std::string WrittenTable::foreseeing(std::size_t place, const std::string& expression) const {
  return engine_.stored ? engine_.selected(column(place), engine_.stored(column(place), expression))
                        : expression;
}

std::string WrittenTable::foreseen(std::size_t place, const source::Cell& cell) const {
  // Where NULL cannot be stored, an engine may put a number or a default in its place.
  if (cell.kind == SLUICE_NULL)
    return std::string(column(place).nullable && !column(place).auto_assigned ? null_literal : "");
  if (cell.size > view_.settings.max_bytes) throw too_many_bytes(view_.settings.max_bytes);
  return engine_.foreseen(syntax_, column(place), cell).value_or("");
}

Literals WrittenTable::literals(const Columns& columns, std::span<const source::Cell> cells) const {
  Literals row(shape_.columns.size());
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if ((bytes += cells[i].size) > view_.settings.max_bytes) throw too_many_bytes(view_.settings.max_bytes);
    row[columns[i]] = cells[i].kind == SLUICE_NULL ? std::string(null_literal)
                                                   : engine_.literal(syntax_, column(columns[i]), cells[i]);
  }
  return row;
}

std::vector<std::string> WrittenTable::read(const std::string& query,
                                            const std::function<void(std::span<const source::Cell>)>& take,
                                            bool typed) const {
  if (query.size() > sql::max_sql_bytes) throw Gap{"The statement is too long to be looked into."};
  access::Read checked(query, {});
  source::Rows rows = checked.start(view_, UINT64_MAX);
  std::optional<Gap> gap;
  try {
    while (rows.next()) {
      try {
        if (!gap) take(rows.row());
      } catch (const Gap& found) {
        gap = found;
      } catch (const Error& unwritable) {
        gap = Gap{unwritable.what()};
      }
    }
    rows.close();
  } catch (const source::DatabaseError& error) {
    access::rethrow_for(view_, checked.statement(), error);
  }
  if (gap) throw Gap(*gap);
  return typed ? rows.types() : std::vector<std::string>();
}

TableText WrittenTable::compared(std::string_view qualifier) const {
  TableText text = text_;
  for (std::size_t place = 0; place < text.columns.size(); ++place)
    text.columns[place] = engine_.compared(column(place), std::string(qualifier) + text.columns[place]);
  return text;
}

std::vector<std::pair<std::size_t, Literals>> WrittenTable::find(const Columns& by,
                                                                 std::span<const Literals> wanted,
                                                                 const Columns& columns) const {
  require_open(by);
  const TableText table = compared({});
  std::vector<std::pair<std::size_t, Literals>> found;
  for (std::size_t first = 0; first < wanted.size(); first += rows_sought_at_once) {
    // Only the engine knows which values are equal, so it also says which of them each row has.
    const std::span<const Literals> batch = batch_at(wanted, first);
    std::string list = outputs(columns);
    for (const Literals& row : batch)
      list += fmt::format(", CASE WHEN {} THEN 1 END", table.condition(by, row));
    std::size_t count = 0;
    read(fmt::format("SELECT {} FROM {} WHERE {} LIMIT {}", list, table.name, table.condition(by, batch),
                     most_rows() + rows_sought_at_once + 1),
         [&](std::span<const source::Cell> cells) {
           if (++count > most_rows() + rows_sought_at_once)
             throw Gap{fmt::format("Many rows have the same {}.", text_.names(by))};
           for (std::size_t i = 0; i < batch.size(); ++i) {
             if (cells[columns.size() + i].kind != SLUICE_NULL)
               found.emplace_back(first + i, literals(columns, cells));
           }
         });
  }
  return found;
}

void WrittenTable::require_identified(const Columns& key, std::span<const Literals> rows) const {
  std::vector<std::size_t> counts(rows.size());
  for (const auto& hit : find(key, rows, key)) ++counts[hit.first];
  if (std::ranges::any_of(counts, [](std::size_t count) { return count != 1; }))
    throw Gap{fmt::format("({}) does not tell each row from all others.", text_.names(key))};
}

void WrittenTable::require_portable(std::span<const Literals> rows) const {
  if (engine_.portable_dates_query.empty()) return;
  const Columns compound =
      all([](const catalog::Column& each) { return each.family == catalog::Family::other; });
  if (std::ranges::none_of(rows, [&](const Literals& row) {
        return std::ranges::any_of(compound, [&](std::size_t place) { return may_hold_a_date(row[place]); });
      })) {
    return;
  }
  bool portable = false;
  read(std::string(engine_.portable_dates_query), [&](auto) { portable = true; });
  if (!portable)
    throw Gap{
        "With this login's DateStyle or IntervalStyle, another session may misread some of the values."};
}

void WrittenTable::require_no_children(const catalog::Referrer& referrer, const Columns& key,
                                       std::span<const Literals> rows, bool but_among_them) const {
  if (rows.empty()) return;
  const Gap unreadable{"A foreign key may carry it on to rows that you may not read."};
  if (key.empty()) throw Gap(unreadable);
  std::vector<std::string> pairs;
  for (std::size_t i = 0; i < referrer.key.columns.size(); ++i) {
    pairs.push_back(fmt::format("parent.{} = child.{}", quoted(referrer.key.target_columns.at(i)),
                                quoted(referrer.key.columns[i])));
  }
  std::set<Literals> own;
  for (const Literals& row : rows) own.insert(values_at(row, key));

  const TableText parent = compared("parent.");
  const std::string child = quoted(referrer.schema) + '.' + quoted(referrer.table);
  for (std::size_t first = 0; first < rows.size(); first += rows_sought_at_once) {
    try {
      read(
          fmt::format("SELECT {} FROM {} parent JOIN {} child ON {} WHERE {} LIMIT {}",
                      but_among_them ? outputs(key, "child.") : "1", parent.name, child, join(pairs, " AND "),
                      parent.condition(key, batch_at(rows, first)), but_among_them ? rows.size() + 1 : 1),
          [&](std::span<const source::Cell> cells) {
            if (but_among_them && own.contains(values_at(literals(key, cells), key))) return;
            throw Gap{fmt::format("A foreign key cascades from these rows to rows of {}, or holds them back.",
                                  quoted(referrer.table))};
          });
    } catch (const Error& error) {
      if (error.code() != ErrorCode::access_denied) throw;
      throw Gap(unreadable);
    }
  }
}

}  // namespace sluice::writes
