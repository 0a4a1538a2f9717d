#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "access/shapes.hpp"
#include "writes/rollback_engines.hpp"
#include "writes/rollback_rows.hpp"

namespace sluice::writes {

/// A primary key or a unique index.
struct Unique {
  std::string name;
  Columns columns;
  /// All on which its entries depend: also the columns in its expressions and its condition.
  Columns inputs;
  /// It is over whole columns, so that equal values are what collides.
  bool plain = true;
  bool partial = false;
};

/// The table that a write changes: what the catalog knows of it, hidden or not, and what the caller may read
/// of it. Its members throw Gap, and Error if a read is refused or fails.
class WrittenTable {
 public:
  WrittenTable(const access::View& view, const sql::Syntax& syntax, const access::VisibleShape& visible,
               std::span<const std::string> key_columns);

  const RollbackEngine& engine() const { return engine_; }
  const catalog::Column& column(std::size_t place) const { return shape_.columns[place]; }
  const TableText& text() const { return text_; }

  /// The one that a statement means by `name`.
  std::size_t place_of(std::string_view name) const;
  Columns all(const std::function<bool(const catalog::Column&)>& test) const;

  /// `assigned`, and those that change along with them.
  Columns changed_with(const Columns& assigned) const;

  /// The primary key is first, and then those that hold no NULL.
  const std::vector<Unique>& uniques() const { return uniques_; }

  /// What may tell rows apart, best first: the caller's columns, or else each unique key that is open to
  /// them.
  std::vector<Columns> keys() const;
  bool is_enforced(const Columns& key) const;

  /// The table's foreign keys to itself, each as its columns and those that it points to.
  std::vector<std::pair<Columns, Columns>> self_references() const;

  /// What the catalog could not tell, to complete "provided that ...".
  std::vector<std::string> assumptions() const;

  void require_open(const Columns& columns) const;
  void require_no_triggers(std::initializer_list<catalog::Trigger::Event> events) const;

  bool may_cascade() const;

  /// That deleting the rows changes no others, through a foreign key.
  void require_no_cascade(const Columns& key, std::span<const Literals> rows) const;

  /// That no rows point to values that change. `after` has what is known of each row's new values.
  void require_no_followers(const Columns& key, const Columns& changed, std::span<const Literals> rows,
                            std::span<const Literals> after) const;

  /// The select list for `read`.
  std::string outputs(const Columns& columns, std::string_view qualifier = {}) const;

  /// The output for `foreseen`, of an expression that is to be stored in the column.
  std::string foreseeing(std::size_t place, const std::string& expression) const;
  std::string foreseen(std::size_t place, const source::Cell& cell) const;

  /// Of the first cells, which are from `outputs`.
  Literals literals(const Columns& columns, std::span<const source::Cell> cells) const;

  /// Runs a query to its end, for a result that is cut short would end a write's transaction. Returns the
  /// columns' types if `typed`.
  std::vector<std::string> read(const std::string& query,
                                const std::function<void(std::span<const source::Cell>)>& take,
                                bool typed = false) const;

  /// The rows that have one of `wanted`'s values in `by`, each with its place in `wanted` and with `columns`.
  std::vector<std::pair<std::size_t, Literals>> find(const Columns& by, std::span<const Literals> wanted,
                                                     const Columns& columns) const;

  /// That each row is the only one with its key.
  void require_identified(const Columns& key, std::span<const Literals> rows) const;

  /// That another session will read the rows' values as this one wrote them.
  void require_portable(std::span<const Literals> rows) const;

  /// Adds the row's size to `bytes`, which must stay within what a plan may hold.
  void count_bytes(std::size_t& bytes, const Literals& row) const;

  std::size_t most_rows() const { return view_.settings.max_rows; }

 private:
  void take_in_relatives();
  void list_uniques();
  Columns places_of(std::span<const std::string> names) const;
  Columns mentioned_in(std::string_view expression) const;
  TableText compared(std::string_view qualifier) const;
  std::string quoted(std::string_view name) const;
  void require_no_children(const catalog::Referrer& referrer, const Columns& key,
                           std::span<const Literals> rows, bool but_among_them) const;

  const access::View& view_;
  const sql::Syntax syntax_;
  const RollbackEngine& engine_;
  catalog::Shape shape_;
  std::vector<access::Sight> sights_;
  TableText text_;
  Columns callers_key_;
  std::vector<Unique> uniques_;
  bool partitioned_ = false;
};

Gap too_many_rows(std::size_t most);
Gap too_many_bytes(std::size_t most);

}  // namespace sluice::writes
