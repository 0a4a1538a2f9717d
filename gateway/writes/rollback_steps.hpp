#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "writes/rollback_chance.hpp"
#include "writes/rollback_table.hpp"

// Working out the statements that undo each kind of write. These functions throw as WrittenTable does.
namespace sluice::writes {

struct Subject {
  const Clauses& clauses;
  const Chance& chance;
  const WrittenTable& table;
  std::span<const std::optional<access::VisibleShape>> shapes;  ///< Of the statement's tables.
  std::string qualifier;                                        ///< See `Clauses::qualifier`.

  /// Whether a query for the node gives the value that the write will get. `besides` are parts that do not
  /// count.
  bool is_foreseeable(sql::Index node, std::span<const sql::Index> besides = {}) const;
};

struct Steps {
  std::string statements{};
  std::uint64_t rows = 0;
  /// The highest count that the engine may report, as MySQL counts a row that an upsert changes twice. It is
  /// set if that, or a lower count than `rows`, is possible.
  std::optional<std::uint64_t> most_reported{};

  /// If only the keys of an INSERT are missing: how to use them, and what to return to learn them.
  std::optional<Removal> awaited{};
  std::vector<std::string> returning{};
};

Steps undo_insert(const Subject& subject);
Steps undo_update(const Subject& subject);
Steps undo_delete(const Subject& subject);

Gap no_unique_key(const WrittenTable& table);
Gap unknown_keys(const TableText& table, const Columns& key);

/// That rows have other keys than each other, which for one that the engine does not enforce nobody else sees
/// to.
void require_distinct(const WrittenTable& table, const Columns& key, std::span<const Literals> rows);

/// Of `changed`, those that a plan sets back.
Columns restorable(const WrittenTable& table, Columns changed);

}  // namespace sluice::writes
