// Undoing an UPDATE or a DELETE, from the rows that it matches now.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "sql/binding.hpp"
#include "writes/rollback_steps.hpp"

namespace sluice::writes {
namespace {

using Event = catalog::Trigger::Event;
using sql::Index;
using sql::no_index;
using sql::NodeKind;
using Precedence = std::vector<std::pair<std::size_t, std::size_t>>;

/// A join may give each row many times.
constexpr std::size_t most_repeats = 100;

/// Selects from the rows that the write matches. Under a LIMIT, the key settles ties.
void read_matched(const Subject& subject, const Columns& key, const std::string& outputs,
                  const std::function<void(std::span<const source::Cell>)>& take,
                  std::string_view direction = {}) {
  const auto& [clauses, chance, table, shapes, qualifier] = subject;
  std::vector<std::string> tie_break;
  for (const std::size_t place : key)
    tie_break.push_back(qualifier + table.text().columns[place] + std::string(direction));
  std::string query = clauses.select_matched(outputs, join(tie_break));
  const std::size_t most = table.most_rows() * (qualifier.empty() ? 1 : most_repeats);
  if (clauses.clause(NodeKind::limit) == no_index) query += fmt::format(" LIMIT {}", most + 1);
  std::size_t count = 0;
  table.read(query, [&](std::span<const source::Cell> cells) {
    if (++count > most) throw too_many_rows(subject.table.most_rows());
    take(cells);
  });
}

void require_settled_choice(const Subject& subject) {
  for (const Index clause : subject.clauses.children(subject.clauses.statement().root)) {
    const NodeKind kind = subject.clauses.statement().tree[clause].kind;
    if (kind == NodeKind::set || kind == NodeKind::returning) continue;
    if (const auto what = subject.chance.in(clause))
      throw Gap{
          fmt::format("Which rows it touches depends on {}, so they may be others when it runs.", *what)};
  }
}

/// Each row that the write matches, once. There may be no key if it has no join and no LIMIT.
std::vector<Literals> matched_rows(const Subject& subject, const Columns& key, const Columns& columns) {
  const WrittenTable& table = subject.table;
  const bool joins = !subject.qualifier.empty();
  const bool limited = subject.clauses.clause(NodeKind::limit) != no_index;
  if (key.empty() && (joins || limited)) throw no_unique_key(table);
  require_settled_choice(subject);

  const Columns wanted = key + columns;
  const bool key_is_never_null = !overlap(key, table.all(&catalog::Column::nullable));
  std::vector<Literals> rows;
  std::set<Literals> keys;
  std::size_t bytes = 0;
  read_matched(subject, key, table.outputs(wanted, subject.qualifier),
               [&](std::span<const source::Cell> cells) {
                 Literals row = table.literals(wanted, cells);
                 if (joins && key_is_never_null && has_null(row, key)) return;  // An outer join found no row.
                 if (!keys.insert(values_at(row, key)).second && joins) return;
                 if (rows.size() == table.most_rows()) throw too_many_rows(table.most_rows());
                 table.count_bytes(bytes, row);
                 rows.push_back(std::move(row));
               });

  if (limited) {
    // If ties are settled the other way round and the same rows come, there is no tie at the cut.
    bool same = subject.clauses.clause(NodeKind::offset) == no_index;
    const auto compare = [&](std::span<const source::Cell> cells) {
      same &= keys.contains(values_at(table.literals(key, cells), key));
    };
    read_matched(subject, key, table.outputs(key, subject.qualifier), compare, " DESC");
    if (!same) throw Gap{"Its LIMIT leaves open which rows it takes. End its ORDER BY with a unique key."};
  }
  if (!key.empty()) table.require_identified(key, rows);
  table.require_portable(rows);
  return rows;
}

/// Parents before their children.
std::vector<Literals> in_order_of_insertion(const WrittenTable& table, std::vector<Literals> rows) {
  Precedence precedence;
  for (const auto& [own, targets] : table.self_references()) {
    std::map<Literals, std::size_t> parents;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (!has_null(rows[i], targets)) parents.emplace(values_at(rows[i], targets), i);
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (const auto parent = parents.find(values_at(rows[i], own)); parent != parents.end())
        precedence.emplace_back(parent->second, i);
    }
  }
  const auto order = in_order(rows.size(), precedence);
  if (!order) throw Gap{"The rows point to each other in a circle, so none of them can be put back first."};
  std::vector<Literals> ordered;
  for (const std::size_t i : *order) ordered.push_back(std::move(rows[i]));
  return ordered;
}

/// For each assigned column, the node of its new value, or `no_index` if a query cannot tell that.
std::map<std::size_t, Index> new_values(const Subject& subject) {
  const sql::Statement& write = subject.clauses.statement();
  const WrittenTable& table = subject.table;
  std::map<std::size_t, Index> values;
  const auto sees_own_changes = [&](const sql::Node& node) {
    if (node.kind == NodeKind::table && write.items[node.entry].kind == sql::FromItem::Kind::table) {
      return std::ranges::any_of(write.tables, [&](const sql::TableRef& other) {
        return other.written &&
               equal_ignoring_case(other.name, write.tables[write.items[node.entry].target].name);
      });
    }
    return table.engine().assigns_in_turn && node.kind == NodeKind::column &&
           std::ranges::any_of(values, [&](const auto& earlier) {
             return sql::names_column(write.syntax, write.columns[node.entry].name,
                                      table.column(earlier.first).name);
           });
  };
  for (const Assignment& assignment : subject.clauses.assignments(subject.clauses.clause(NodeKind::set))) {
    const std::size_t place = table.place_of(assignment.column);
    const bool known = !values.contains(place) && subject.is_foreseeable(assignment.value) &&
                       std::ranges::none_of(write.tree.subtree(assignment.value), sees_own_changes);
    values[place] = known ? assignment.value : no_index;
  }
  return values;
}

/// What each row will hold in `wanted`, as far as that can be told.
std::vector<Literals> rows_after(const Subject& subject, const Columns& key, std::span<const Literals> rows,
                                 const std::map<std::size_t, Index>& values, const Columns& changed,
                                 const Columns& wanted) {
  const WrittenTable& table = subject.table;
  Columns kept = key, foreseen;
  std::string expressions;
  for (const std::size_t place : wanted) {
    if (!overlap({place}, changed)) {
      kept = kept + Columns{place};
    } else if (values.contains(place) && values.at(place) != no_index) {
      foreseen.push_back(place);
      expressions += ", " + table.foreseeing(place, subject.clauses.text(values.at(place)));
    }
  }
  std::map<Literals, Literals> by_key;
  const auto take = [&](std::span<const source::Cell> cells) {
    Literals row = table.literals(kept, cells);
    const Literals old_key = values_at(row, key);
    for (const std::size_t place : changed) row[place].clear();
    for (std::size_t i = 0; i < foreseen.size(); ++i)
      row[foreseen[i]] = table.foreseen(foreseen[i], cells[kept.size() + i]);
    // If a join offers a row several values, the engine takes any of them.
    Literals& known = by_key.try_emplace(old_key, row).first->second;
    for (const std::size_t place : foreseen) {
      if (known[place] != row[place]) known[place].clear();
    }
  };
  if (!wanted.empty()) read_matched(subject, key, table.outputs(kept, subject.qualifier) + expressions, take);

  std::vector<Literals> after;
  for (const Literals& row : rows) {
    after.push_back(by_key[values_at(row, key)]);
    after.back().resize(row.size());
  }
  return after;
}

bool are_known(std::span<const Literals> rows, const Columns& columns) {
  return std::ranges::all_of(
      rows, [&](const Literals& row) { return std::ranges::count(values_at(row, columns), "") == 0; });
}

/// A row that takes over another's value in `unique` must give it up before the other gets it back. Returns
/// whether one takes that of a row that the write does not match.
bool add_takeovers(const WrittenTable& table, const Columns& key, const Columns& unique,
                   std::span<const Literals> rows, std::span<const Literals> after, Precedence& precedence) {
  std::map<Literals, std::size_t> places;
  std::vector<Literals> sought;
  std::vector<std::size_t> seekers;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    places.emplace(values_at(rows[i], key), i);
    if (has_null(after[i], unique)) continue;
    sought.push_back(after[i]);
    seekers.push_back(i);
  }
  bool collides = false;
  for (const auto& [seeker, holder] : table.find(unique, sought, key)) {
    const auto place = places.find(values_at(holder, key));
    collides |= place == places.end();
    if (place != places.end()) precedence.emplace_back(seekers[seeker], place->second);
  }
  return collides;
}

}  // namespace

Steps undo_delete(const Subject& subject) {
  const WrittenTable& table = subject.table;
  table.require_no_triggers({Event::remove, Event::insert});
  if (subject.clauses.has_option("ignore")) throw Gap{"With IGNORE, it may leave some of the rows in place."};
  const std::vector<Columns> keys = table.keys();
  const bool needs_key = !subject.qualifier.empty() || subject.clauses.clause(NodeKind::limit) != no_index ||
                         table.may_cascade();
  const Columns key = needs_key && !keys.empty() ? keys[0] : Columns();
  const Columns columns = table.all([](const catalog::Column& column) { return !column.generated; });

  std::vector<Literals> rows = matched_rows(subject, key, columns);
  if (rows.empty()) return {};
  table.require_no_cascade(key, rows);
  if (table.engine().checks_each_row) rows = in_order_of_insertion(table, std::move(rows));
  const bool overriding = overlap(columns, table.all(&catalog::Column::always_assigned));
  Steps steps{.statements = table.text().insert(columns, rows, overriding), .rows = rows.size()};
  // A row that goes by a cascade from another of them may not be counted.
  if (!table.self_references().empty()) steps.most_reported = rows.size();
  return steps;
}

Steps undo_update(const Subject& subject) {
  const WrittenTable& table = subject.table;
  const Clauses& clauses = subject.clauses;
  table.require_no_triggers({Event::update});
  const std::map<std::size_t, Index> values = new_values(subject);
  Columns assigned;
  for (const auto& value : values) assigned.push_back(value.first);
  const Columns changed = table.changed_with(assigned);
  const Columns restored = restorable(table, changed);

  std::vector<Columns> keys = table.keys();
  if (keys.empty()) throw no_unique_key(table);
  const Columns nullable = table.all(&catalog::Column::nullable);
  Columns unforeseen = changed;
  std::erase_if(unforeseen,
                [&](std::size_t place) { return values.contains(place) && values.at(place) != no_index; });
  std::stable_partition(keys.begin(), keys.end(),
                        [&](const Columns& key) { return !overlap(key, unforeseen); });
  std::stable_partition(keys.begin(), keys.end(),
                        [&](const Columns& key) { return !overlap(key, changed + nullable); });
  const Columns& key = keys[0];
  const bool moves = overlap(key, changed);

  const std::vector<Literals> rows = matched_rows(subject, key, restored);
  if (rows.empty() || restored.empty()) return {.rows = rows.size()};

  std::vector<Unique> contested = table.uniques();
  std::erase_if(contested, [&](const Unique& unique) {
    return !overlap(unique.inputs, changed) ||
           (!moves && unique.plain && unique.columns + key == unique.columns);
  });
  if (!contested.empty() && clauses.has_option("replace"))
    throw Gap{"With REPLACE, it may delete rows that are in the way."};
  if (moves && (clauses.has_option("ignore") || clauses.has_option("fail")))
    throw Gap{"It may pass over some rows, so it is not known which will have a new key."};

  Columns wanted = moves ? key : Columns();
  for (const Unique& unique : contested) wanted = wanted + unique.columns;
  const std::vector<Literals> after = rows_after(subject, key, rows, values, changed, wanted);
  table.require_portable(after);
  table.require_no_followers(key, changed, rows, after);

  Precedence precedence;
  if (moves) {
    if (!are_known(after, key) ||
        std::ranges::any_of(after, [&](const Literals& row) { return has_null(row, key); }))
      throw Gap{
          fmt::format("The new values of the key ({}) are not known beforehand.", table.text().names(key))};
    require_distinct(table, key, after);
    if (add_takeovers(table, key, key, rows, after, precedence))
      throw Gap{fmt::format("It gives a row the ({}) of another row.", table.text().names(key))};
  }
  if (rows.size() > 1) {
    const Gap unordered{"It changes unique values of several rows, and no order is sure to put them back."};
    for (const Unique& unique : contested) {
      if (!unique.plain || !are_known(after, unique.columns)) throw Gap(unordered);
      if (unique.columns != key) add_takeovers(table, key, unique.columns, rows, after, precedence);
    }
    for (const auto& [own, targets] : table.self_references()) {
      if (overlap(own, changed) && overlap(targets, changed)) throw Gap(unordered);
    }
  }
  const auto order = in_order(rows.size(), precedence);
  if (!order) throw Gap{"It swaps unique values among rows, so none of them can be put back first."};

  Steps steps{.rows = rows.size()};
  for (const std::size_t i : *order)
    steps.statements +=
        table.text().update(restored, rows[i], table.text().condition(key, moves ? after[i] : rows[i]));
  return steps;
}

}  // namespace sluice::writes
