#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "mybatis/sample_values.hpp"

// What the SQL before and after a parameter says about its value.
namespace sluice::mybatis {

/// A number, if the place is that of a row count or an offset. In `before`, a parameter is `?`.
std::optional<Value> paging_value(std::string_view before, std::string_view after);

struct Compared {
  std::string column;
  bool by_pattern = false;
};

/// The column in `t.price >= `, `id IN (?, ` or `name LIKE concat('%', `; empty if there is none.
Compared compared_with(std::string_view before);

/// Text for `${name}` with which the statement is most likely to run. `column` is one that its table has.
std::string stand_in(std::string_view name, std::string_view before, std::string_view after,
                     std::string_view column);

}  // namespace sluice::mybatis
