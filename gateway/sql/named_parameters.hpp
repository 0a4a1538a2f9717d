#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sql/dialect.hpp"

// SQL with `:name` for its parameters, as a declared tool has it.
namespace sluice::sql {

/// The values that one name stands for.
struct Bound {
  /// Integers have 32 bits, and big ones 64.
  enum class Type { other, integer, big_integer, decimal };

  std::size_t count = 1;
  Type type = Type::other;
};

/// Binds the value of a name. `as_list` says that the name is all that
/// stands after IN, so that an array gives one value for each item; elsewhere there must be exactly one.
using Bind = std::function<Bound(std::string_view name, bool as_list)>;

/// `sql` with the dialect's own placeholders. It calls `bind` for each name in turn, but for none in a string
/// or a comment. Throws Error, also for a placeholder without a name.
std::string fill_named(std::string_view sql, const Syntax& syntax, const Bind& bind);

/// An array of texts as one value: a literal of the engine's array type if it has one, and else nothing.
std::string array_text(const Syntax& syntax, std::span<const std::string> items);

/// The dialects that the server behind a driver may turn out to have, likeliest first.
std::vector<const Dialect*> possible_dialects(std::string_view of_driver);

}  // namespace sluice::sql
