#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "access/view.hpp"
#include "catalog/shape.hpp"
#include "sql/binding.hpp"

namespace sluice::access {

/// What a policy comes to for one table's columns.
struct Sights {
  std::shared_ptr<const std::vector<catalog::Column>> columns;
  std::vector<Sight> of_columns;

  /// Those that are not denied.
  std::vector<sql::TableColumn> visible;
  std::vector<Sight> of_visible;

  /// The names that must not reach the engine: those of masked and denied columns, and the engine's others
  /// for them.
  std::vector<std::string> guarded;
  /// Those of the rules, which a column that is newer than this may match.
  std::vector<std::string> patterns;

  bool restricts() const { return !guarded.empty(); }
  bool denies() const { return visible.size() < of_columns.size(); }

  /// Open, for a name that is no column's.
  Sight of(std::string_view column) const;
};

/// What a policy comes to for one table. The source's own `tables` count only towards `plain`.
struct Standing {
  bool readable = false;
  bool writable = false;
  /// It is a state table or shows one.
  bool reaches_state = false;
  /// It and all that it shows are exposed, and have no restricted column.
  bool plain = false;
  /// Each grant that makes it readable has a column rule for it, whether or not a column matches now.
  bool ruled = false;
  /// There if it is ruled, or if they were asked for.
  Sights sights;
};

using SharedStanding = std::shared_ptr<const Standing>;

/// A policy's memory. Safe from any thread.
class Standings {
 public:
  /// Null unless it was worked out from what the catalog said at `since` or later.
  SharedStanding find(const catalog::Table& table, source::Time since);
  void keep(const catalog::Table& table, SharedStanding standing, source::Time asked);

 private:
  struct Kept {
    SharedStanding standing;
    source::Time asked;
  };

  template <typename Value>
  using ByName = std::map<std::string, Value, std::less<>>;

  std::mutex mutex_;
  ByName<ByName<Kept>> by_schema_;
};

enum class Wanted { rights, columns };

/// One for each of `tables`, no older than the view's age.
std::vector<SharedStanding> standings_of(const View& view, std::span<const catalog::Table> tables,
                                         Wanted wanted = Wanted::rights);

}  // namespace sluice::access
