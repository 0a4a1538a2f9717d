#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "access/standing.hpp"
#include "base/error.hpp"
#include "sql/statement.hpp"

namespace sluice::access {

/// Those of a statement's FROM items that column rules guard.
class Guarded {
 public:
  struct Item {
    sql::Index index;
    const sql::FromItem& from;
    const sql::TableRef& table;
    const Sights& sights;
  };

  /// See `check_columns`. Throws Error if there are too many to check in a moment.
  Guarded(const sql::Statement& statement, std::span<const SharedStanding> standings, bool current);

  std::span<const Item> items() const { return items_; }
  const Item* find(sql::Index item) const;
  bool denies_any() const;

  /// Whether the name could reach a column of the item that is not open.
  bool guards(const Item& item, std::string_view name) const;

  /// Whether the name could be the item's whole row.
  bool is_row_of(const Item& item, std::string_view name) const;

  /// Whether a column's qualifier could mean the item.
  static bool answers_to(const Item& item, std::string_view qualifier);

  /// "`what` is refused, since the table has restricted columns. `instead`."
  static Error refusal(const Item& item, std::string_view what, std::string_view instead);

 private:
  const sql::Statement& statement_;
  std::vector<Item> items_;
  bool current_;
};

/// Throws Error for syntax that reaches a guarded table's columns without naming them.
void check_forms(const sql::Statement& statement, const Guarded& guarded);

/// The second, independent check: throws Error if a token that could reach a restricted column is neither in
/// `judged`, which lists tokens, nor in a place where it cannot be a column.
void check_tokens(const sql::Statement& statement, const Guarded& guarded,
                  std::span<const sql::Index> judged);

}  // namespace sluice::access
