#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "access/standing.hpp"

namespace sluice::access {

/// One grant's column rules for one table.
struct Rules {
  std::vector<std::string_view> deny, mask;

  /// Adds those that apply to `table`.
  void add(const source::Session& session, const config::Grant& grant, const catalog::Table& table);

  bool empty() const { return deny.empty() && mask.empty(); }
  Sight of(std::string_view column) const;
};

/// Each column is as open as the most generous of `grants` leaves it. Within one grant, a generated column is
/// as restricted as what it is computed from.
Sights sights_under(std::span<const Rules> grants,
                    std::shared_ptr<const std::vector<catalog::Column>> columns);

/// Whether some engine, in some setting, could take `name` for the column's.
bool may_mean(std::string_view name, std::string_view column);

/// Whether SQL text, such as an index's condition, may name the column.
bool may_mention(std::string_view text, std::string_view column);

}  // namespace sluice::access
