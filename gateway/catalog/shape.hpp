#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What the catalog knows of a table. An empty `optional` is what the driver cannot tell or the login cannot
// see, which is not the same as none.
namespace sluice::catalog {

struct Table {
  std::string schema, name, kind, rows, description;
  bool reached_by_bare_name = false;
};

/// Kinds of type that every engine has. A domain has that of its base type, and an enum is `text`.
enum class Family { other, boolean, integer, decimal, real, text, binary, date, time, timestamp, json, uuid };

struct Column {
  std::string name, type;
  bool nullable = true;
  /// For people: it may also be "identity", "auto_increment" or "generated as ...".
  std::optional<std::string> default_value;
  std::string remarks;

  bool generated = false;          ///< Computed from other columns, so no statement can set it.
  bool auto_assigned = false;      ///< Numbered by the engine: identity, serial, auto_increment, a rowid.
  bool always_assigned = false;    ///< To insert a value takes OVERRIDING SYSTEM VALUE, and UPDATE cannot.
  bool changes_on_update = false;  ///< ON UPDATE CURRENT_TIMESTAMP.
  bool hidden = false;             ///< Left out of `*`, and of an INSERT that names no columns.
  bool internal = false;           ///< Hidden, and the engine's own: `rank` in a full-text table.

  Family family = Family::other;
  /// Limits that the engine enforces, so SQLite has none. `length` counts characters, or bytes if binary.
  std::optional<std::uint32_t> length, precision, scale;
  /// All that it may hold, if it is an enum or has a CHECK that is a plain list.
  std::vector<std::string> values;
  bool holds_several = false;  ///< Of `values`, with commas between: a SET.
};

struct Key {
  enum class Kind { primary, unique, foreign };
  /// What becomes of the rows that point to a row when that changes. `refuse` is RESTRICT or NO ACTION.
  enum class Action { unknown, refuse, cascade, set_null, set_default };

  Kind kind = Kind::unique;
  std::vector<std::string> columns;  ///< An expression is an empty name.
  std::string target_schema, target_table;
  std::vector<std::string> target_columns;
  Action on_delete = Action::unknown, on_update = Action::unknown;
};

/// A foreign key, seen from the table that it points to.
struct Referrer {
  std::string schema, table;  ///< Of the table that has the key.
  Key key;
};

/// Those behind primary and unique keys are among them, and so is SQLite's rowid. Invalid ones are not.
struct Index {
  struct Part {
    std::string column;      ///< Empty for an expression.
    std::string expression;  ///< Its text, if that is known.
    bool descending = false;
    bool prefix = false;  ///< Only the start of the value is indexed.
  };

  std::string name;
  std::vector<Part> parts;
  bool primary = false, unique = false;
  bool partial = false;
  std::string condition;  ///< Of a partial one, if that is known.
  std::string method;     ///< In lower case: "btree", "hash", "gin", "fulltext". Empty if not known.
};

/// Or a rule. One that fires on several events is listed once for each.
struct Trigger {
  enum class Event { insert, update, remove, truncate };

  std::string name;
  Event event = Event::insert;
  std::string body{};  ///< Its statement, on an engine where some tables are not `transactional`.
};

struct Shape {
  Table table;
  std::vector<Column> columns;  ///< In their order. None if they cannot be read, as for a broken view.
  std::vector<Key> keys;
  std::optional<std::vector<Index>> indexes;
  std::optional<std::uint64_t> rows;  ///< An estimate.
  /// Whether a rollback undoes writes to it.
  std::optional<bool> transactional;

  /// These two are looked up only for Detail::effects. Referrers are sought in the schemas the login can see.
  std::optional<std::vector<Referrer>> referrers;
  std::optional<std::vector<Trigger>> triggers;
};

/// How much of a shape is looked up. Each takes in those before it.
enum class Detail {
  columns,    ///< One cheap question.
  structure,  ///< Keys, indexes, rows, `transactional`, and what CHECKs tell of the columns.
  effects,    ///< What else a write sets off. MariaDB opens every table to find referrers.
};

/// Where a table's rows come from, one step back: what is named here may have origins of its own. An ordinary
/// table has none.
struct Origins {
  struct Relative {
    std::string schema, table;
    /// Those that are read, for output or to filter. If empty, any may be.
    std::vector<std::string> columns;
  };

  /// What a view, a materialized view, or a virtual or shadow table reads. If there is `sql`, this may lack
  /// some or all: most engines keep no list, and PostgreSQL's leaves out its own catalog.
  std::vector<Relative> reads;
  /// A view's query, as the session's dialect reads it. Its outputs are the view's columns, in order.
  std::string sql;
  /// It shows rows from somewhere that cannot be told: a foreign, federated or MERGE table, an unfamiliar
  /// virtual table, a view whose text the login may not see or the driver cannot give.
  bool opaque = false;
  /// Row security adds conditions to each statement on it, and a plan shows them.
  bool filtered = false;
  /// By partition or inheritance. A parent shows its children's rows, in columns of the same names.
  std::vector<Relative> parents, children;
};

}  // namespace sluice::catalog
