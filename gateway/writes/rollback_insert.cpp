// Undoing an INSERT, from the keys that it is going to store.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "sql/binding.hpp"
#include "sql/grammar.hpp"
#include "writes/rollback_steps.hpp"

namespace sluice::writes {
namespace {

using sql::Index;
using sql::no_index;
using sql::NodeKind;

/// What an INSERT does with a row that collides with one in the table.
struct Collisions {
  bool skips = false, replaces = false, updates = false;
  Columns assigned{};
  /// Those of them that get more than the value that they had or were offered.
  Columns recomputed{};
  /// If not empty, only a collision in these columns updates a row.
  Columns arbiter{};

  bool overwrites() const { return replaces || updates; }
};

Columns arbiter_of(const Subject& subject, Index conflict) {
  const sql::Statement& write = subject.clauses.statement();
  const auto tokens = subject.clauses.tokens(write.tree[conflict].span);
  if (equal_ignoring_case(tokens[2].value, "on")) {  // ON CONFLICT ON CONSTRAINT name
    const auto& uniques = subject.table.uniques();
    const auto named = std::ranges::find(uniques, tokens[4].value, &Unique::name);
    return named == uniques.end() ? Columns() : named->columns;
  }
  Columns columns;
  for (const Index child : subject.clauses.children(conflict)) {
    const sql::Node& node = write.tree[child];
    if (node.kind == NodeKind::set || (node.kind == NodeKind::where && node.next_sibling == no_index)) break;
    if (node.kind != NodeKind::column) return {};
    columns.push_back(subject.table.place_of(write.columns[node.entry].name));
  }
  return columns;
}

/// `a = a`, `a = excluded.a` or `a = VALUES(a)`.
bool repeats_its_column(const sql::Statement& write, const Assignment& assignment) {
  if (assignment.value == no_index) return false;
  const sql::Node* value = &write.tree[assignment.value];
  if (value->first_child != no_index && equal_ignoring_case(write.tokens[value->token].value, "values"))
    value = &write.tree[value->first_child];
  if (value->kind != NodeKind::column) return false;
  // A column of the query that feeds the INSERT may have the same name.
  const bool has_one_table = write.items.size() == 1 || value != &write.tree[assignment.value] ||
                             !write.syntax.dialect->grammar.multi_table_writes;
  return has_one_table &&
         sql::names_column(write.syntax, write.columns[value->entry].name, assignment.column);
}

Collisions collisions_of(const Subject& subject) {
  const Clauses& clauses = subject.clauses;
  const sql::Statement& write = clauses.statement();
  Collisions collisions{.skips = clauses.has_option("ignore") || clauses.has_option("fail"),
                        .replaces = clauses.has_option("replace")};
  const std::vector<Index> conflicts = clauses.children(write.root, NodeKind::on_conflict);
  for (const Index conflict : conflicts) {
    const Index set = write.tree.child(conflict, NodeKind::set);
    (set == no_index ? collisions.skips : collisions.updates) = true;
    if (set == no_index) continue;
    for (const Assignment& assignment : clauses.assignments(set)) {
      const Columns column{subject.table.place_of(assignment.column)};
      collisions.assigned = collisions.assigned + column;
      if (!repeats_its_column(write, assignment)) collisions.recomputed = collisions.recomputed + column;
    }
    if (conflicts.size() == 1 && !collisions.replaces) collisions.arbiter = arbiter_of(subject, conflict);
  }
  return collisions;
}

/// The rows that an INSERT offers the table, with their values in some columns, as far as those can be told.
class Offer {
 public:
  Offer(const Subject& subject, const Columns& wanted)
      : subject_(subject),
        clauses_(subject.clauses),
        tree_(clauses_.statement().tree),
        table_(subject.table) {
    const Index set = clauses_.clause(NodeKind::set);
    const Index query = clauses_.clause(NodeKind::query);
    std::vector<std::vector<Index>> listed;
    if (set != no_index) {
      listed.emplace_back();
      for (const Assignment& assignment : clauses_.assignments(set)) {
        given_.push_back(table_.place_of(assignment.column));
        listed[0].push_back(assignment.value);
      }
    } else if (query == no_index) {
      listed.emplace_back();  // DEFAULT VALUES
    } else {
      given_ = named_columns();
      const Index values = tree_.child(query, NodeKind::values);
      if (values != no_index && clauses_.children(query).size() == 1) {
        for (const Index row : clauses_.children(values)) listed.push_back(clauses_.children(row));
      }
    }
    if (listed.size() > table_.most_rows()) throw too_many_rows(table_.most_rows());

    const bool ignores_values = query != no_index && overrides_user_values(query);
    for (std::size_t position = 0; position < given_.size(); ++position) {
      const catalog::Column& column = table_.column(given_[position]);
      if (overlap({given_[position]}, wanted) && !column.generated &&
          !(ignores_values && column.auto_assigned))
        positions_.push_back(position);
    }
    if (positions_.empty() || subject.chance.in(clauses_.clause(NodeKind::with))) return;
    listed.empty() ? read_query(query) : read_lists(listed);
    std::size_t bytes = 0;
    for (const Literals& row : rows_) table_.count_bytes(bytes, row);
  }

  const std::vector<Literals>& rows() const { return rows_; }

  /// Whether each row's values in these columns are known.
  bool tells(const Columns& columns) const {
    return read_ && std::ranges::all_of(rows_, [&](const Literals& row) {
             return std::ranges::count(values_at(row, columns), "") == 0;
           });
  }

  /// Whether the column is left to a counter or to NULL, and so collides with nothing.
  bool leaves_free(std::size_t place) const {
    const catalog::Column& column = table_.column(place);
    return !overlap({place}, given_) && !column.generated &&
           (column.auto_assigned || (column.nullable && column.default_value.value_or("NULL") == "NULL"));
  }

 private:
  Columns named_columns() const {
    const Index names = clauses_.clause(NodeKind::names);
    if (names == no_index || tree_[names].span.begin > tree_[clauses_.clause(NodeKind::query)].span.begin) {
      const bool takes_generated = table_.engine().lists_generated;
      return table_.all([&](const catalog::Column& column) {
        return !column.hidden && (takes_generated || !column.generated);
      });
    }
    Columns columns;
    for (const Index name : clauses_.children(names))
      columns.push_back(table_.place_of(clauses_.tokens(tree_[name].span).front().value));
    return columns;
  }

  bool overrides_user_values(Index query) const {
    const auto before = clauses_.tokens({0, tree_[query].span.begin});
    return before.size() > 3 && before[before.size() - 3].value == "overriding" &&
           before[before.size() - 2].value == "user";
  }

  /// A value in a list may name another column of the row, which no query can follow.
  bool is_foreseeable_in_list(Index value) const {
    return subject_.is_foreseeable(value) &&
           (tree_[value].kind == NodeKind::subquery ||
            std::ranges::count(tree_.subtree(value), NodeKind::column, &sql::Node::kind) == 0) &&
           std::ranges::none_of(tree_.subtree(value),
                                [&](const sql::Node& node) { return is_own_table(node); });
  }

  /// Whether it reads the table that grows meanwhile.
  bool is_own_table(const sql::Node& node) const {
    const sql::Statement& write = clauses_.statement();
    const sql::FromItem& target = write.items[tree_[clauses_.clause(NodeKind::table)].entry];
    return node.kind == NodeKind::table && write.items[node.entry].kind == sql::FromItem::Kind::table &&
           equal_ignoring_case(write.tables[write.items[node.entry].target].name,
                               write.tables[target.target].name);
  }

  /// Each value is an output of its own, since rows of one query would have to agree on a type.
  void read_lists(const std::vector<std::vector<Index>>& listed) {
    constexpr std::size_t outputs_at_once = 500;
    rows_.assign(listed.size(), Literals(table_.text().columns.size()));
    std::vector<std::string> outputs;
    std::vector<std::pair<std::size_t, std::size_t>> places;
    for (std::size_t row = 0; row < listed.size(); ++row) {
      for (const std::size_t position : positions_) {
        if (position >= listed[row].size() || !is_foreseeable_in_list(listed[row][position])) continue;
        outputs.push_back(table_.foreseeing(given_[position], clauses_.text(listed[row][position])));
        places.emplace_back(row, given_[position]);
      }
    }
    for (std::size_t first = 0; first < outputs.size(); first += outputs_at_once) {
      const auto batch = std::span(outputs).subspan(first, std::min(outputs_at_once, outputs.size() - first));
      table_.read(clauses_.select(join(batch)), [&](std::span<const source::Cell> cells) {
        for (std::size_t i = 0; i < cells.size(); ++i) {
          const auto [row, place] = places[first + i];
          rows_[row][place] = table_.foreseen(place, cells[i]);
        }
      });
    }
    read_ = true;
  }

  /// The outputs of a plain SELECT that decide neither a wanted value nor which rows there are.
  std::vector<Index> idle_outputs(Index query) const {
    const Index select = tree_.child(query, NodeKind::select);
    if (select == no_index || tree_.child(query, NodeKind::limit) != no_index ||
        tree_.child(select, NodeKind::distinct) != no_index ||
        tree_.child(select, NodeKind::group_by) != no_index) {
      return {};
    }
    const std::vector<Index> outputs = clauses_.children(select, NodeKind::output);
    std::vector<Index> idle;
    for (std::size_t position = 0; position < outputs.size() && outputs.size() == given_.size(); ++position) {
      if (std::ranges::count(positions_, position) == 0 &&
          tree_.child(outputs[position], NodeKind::name) == no_index)
        idle.push_back(outputs[position]);
    }
    return idle;
  }

  void read_query(Index query) {
    if (!subject_.is_foreseeable(query, idle_outputs(query))) return;
    const Index with = clauses_.clause(NodeKind::with);
    const std::string limit = fmt::format(" LIMIT {}", table_.most_rows() + 1);
    std::string text = clauses_.text(query);
    std::vector<std::size_t> cells_at = positions_;
    if (table_.engine().stored) {
      std::vector<std::string> names, outputs;
      for (std::size_t position = 0; position <= positions_.back(); ++position)
        names.push_back(fmt::format("value_{}", position));
      for (std::size_t i = 0; i < positions_.size(); ++i) {
        outputs.push_back(table_.foreseeing(given_[positions_[i]], names[positions_[i]]));
        cells_at[i] = i;
      }
      text = fmt::format("{} FROM ({}) AS offered ({}){}", clauses_.select(join(outputs)), text, join(names),
                         limit);
    } else {
      if (with != no_index && tree_.child(query, NodeKind::with) != no_index) return;
      if (with != no_index) text.insert(0, clauses_.text(with) + ' ');
      if (tree_.child(query, NodeKind::limit) == no_index && tree_.child(query, NodeKind::offset) == no_index)
        text += limit;
    }

    const auto take = [&](std::span<const source::Cell> cells) {
      if (rows_.size() == table_.most_rows()) throw too_many_rows(table_.most_rows());
      Literals& row = rows_.emplace_back(table_.text().columns.size());
      for (std::size_t i = 0; i < positions_.size() && cells_at[i] < cells.size(); ++i)
        row[given_[positions_[i]]] = table_.foreseen(given_[positions_[i]], cells[cells_at[i]]);
    };
    const std::vector<std::string> types = table_.read(text, take, !table_.engine().stored);
    // The text of these is not what another column gets from them.
    read_ = std::ranges::none_of(positions_, [&](std::size_t position) {
      const bool is_text = table_.column(given_[position]).family == catalog::Family::text;
      return position < types.size() &&
             (types[position].starts_with("float") ||
              (!is_text && (types[position] == "enum" || types[position] == "set")));
    });
  }

  const Subject& subject_;
  const Clauses& clauses_;
  const sql::Tree& tree_;
  const WrittenTable& table_;
  Columns given_;                       ///< In the statement's order.
  std::vector<std::size_t> positions_;  ///< Of the wanted ones among them.
  std::vector<Literals> rows_;
  bool read_ = false;
};

Removal removal_by(const WrittenTable& table, const Columns& key) {
  Removal removal{table.text(), key, {}};
  if (!table.engine().checks_each_row) return removal;
  for (auto [own, targets] : table.self_references()) {
    std::erase_if(own, [&](std::size_t place) {
      return !table.column(place).nullable || table.column(place).generated || overlap({place}, key);
    });
    if (own.empty()) throw Gap{"Its rows may point to themselves, and such a row cannot be deleted."};
    table.require_open(own);
    table.require_no_triggers({catalog::Trigger::Event::update});
    removal.cleared = removal.cleared + own;
  }
  return removal;
}

/// That an upsert can hit no row but the one with the same key.
void require_no_other_collision(const WrittenTable& table, const Offer& offer, const Columns& key) {
  const Gap other{"It may also overwrite a row that has another key, through a second unique index."};
  for (const Unique& unique : table.uniques()) {
    if (unique.plain && unique.columns + key == unique.columns) continue;
    if (!unique.plain) throw Gap(other);
    if (std::ranges::any_of(unique.columns, [&](std::size_t place) { return offer.leaves_free(place); }))
      continue;
    if (!offer.tells(unique.columns)) throw Gap(other);
    std::vector<Literals> sought = offer.rows();
    std::erase_if(sought, [&](const Literals& row) { return has_null(row, unique.columns); });
    for (const auto& [seeker, holder] : table.find(unique.columns, sought, key)) {
      if (values_at(holder, key) != values_at(sought[seeker], key)) throw Gap(other);
    }
  }
}

/// The statements that set back the rows that an upsert overwrites.
std::string undo_overwriting(const WrittenTable& table, const Collisions& collisions, const Columns& key,
                             std::span<const Literals> hit, std::size_t offered) {
  const Columns changed = collisions.replaces ? table.all([](const catalog::Column&) { return true; })
                                              : table.changed_with(collisions.assigned);
  const Columns restored = restorable(table, changed);
  std::map<Literals, Literals> by_key;
  for (auto& found : table.find(key, hit, key + restored))
    by_key.emplace(values_at(found.second, key), std::move(found.second));
  std::vector<Literals> rows;
  rows.reserve(by_key.size());
  for (auto& entry : by_key) rows.push_back(std::move(entry.second));
  table.require_portable(rows);

  for (const Unique& unique : table.uniques()) {
    if (offered > 1 && overlap(unique.inputs, changed) &&
        !(unique.plain && unique.columns + key == unique.columns))
      throw Gap{"It may change unique values of several rows, and no order is sure to put them back."};
  }
  Columns moved = changed;
  std::erase_if(moved, [&](std::size_t place) { return overlap({place}, key); });
  table.require_no_followers(key, moved, rows,
                             std::vector(rows.size(), Literals(table.text().columns.size())));
  if (collisions.replaces) table.require_no_cascade(key, rows);

  std::string statements;
  for (const Literals& row : rows)
    statements += table.text().update(restored, row, table.text().condition(key, row));
  return statements;
}

/// The keys are the database's to choose.
Steps awaiting_keys(const WrittenTable& table, const Collisions& collisions) {
  if (collisions.overwrites())
    throw Gap{"It is not known beforehand which rows it overwrites, or its keys are generated."};
  const Columns key = table.keys()[0];
  Steps steps;
  if (!table.is_enforced(key) || overlap(key, table.all([](const catalog::Column& column) {
        return column.family == catalog::Family::other;
      })))
    throw unknown_keys(table.text(), key);
  steps.awaited = removal_by(table, key);
  for (const std::size_t place : key) steps.returning.push_back(table.outputs({place}));
  return steps;
}

}  // namespace

Steps undo_insert(const Subject& subject) {
  using Event = catalog::Trigger::Event;
  const WrittenTable& table = subject.table;
  const Collisions collisions = collisions_of(subject);
  table.require_no_triggers({Event::insert, Event::remove});
  if (collisions.overwrites()) table.require_no_triggers({Event::update});

  std::vector<Columns> keys =
      collisions.arbiter.empty() ? table.keys() : std::vector<Columns>{collisions.arbiter};
  if (keys.empty()) throw no_unique_key(table);
  Columns wanted;
  for (const Columns& key : keys) wanted = wanted + key;
  for (const Unique& unique : table.uniques()) {
    if (collisions.overwrites() && collisions.arbiter.empty()) wanted = wanted + unique.columns;
  }

  const Offer offer(subject, wanted);
  const std::vector<Literals>& rows = offer.rows();
  std::erase_if(keys, [&](const Columns& key) {
    return !offer.tells(key) ||
           std::ranges::any_of(rows, [&](const Literals& row) { return has_null(row, key); });
  });
  if (keys.empty()) return awaiting_keys(table, collisions);
  const Columns& key = keys[0];
  table.require_portable(rows);

  std::vector<bool> exists(rows.size());
  for (const auto& hit : table.find(key, rows, key)) exists[hit.first] = true;
  std::vector<Literals> added, hit;
  for (std::size_t i = 0; i < rows.size(); ++i) (exists[i] ? hit : added).push_back(rows[i]);
  if (!hit.empty() && !((collisions.skips || collisions.overwrites()) && table.is_enforced(key)))
    throw Gap{fmt::format("A row with the same ({}) exists already, and must not be deleted.",
                          table.text().names(key))};

  Steps steps{.rows = added.size()};
  if (collisions.overwrites()) {
    if (collisions.updates && overlap(table.changed_with(collisions.recomputed), key))
      throw Gap{"It sets the key of a row that it collides with."};
    if (collisions.arbiter.empty()) require_no_other_collision(table, offer, key);
    if (!hit.empty()) steps.statements = undo_overwriting(table, collisions, key, hit, rows.size());
    steps.rows = rows.size();
    steps.most_reported = 2 * rows.size();
  }
  steps.statements += removal_by(table, key).statements(added);
  return steps;
}

}  // namespace sluice::writes
