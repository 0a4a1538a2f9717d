#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "mybatis/value.hpp"

// The part of Java's library that mappers call. Each function gives nothing for what it does not know, and
// throws std::out_of_range where Java does.
namespace sluice::mybatis {

/// `target` is not null.
std::optional<Value> call_method(const Value& target, std::string_view name,
                                 std::span<const Value> arguments);

/// It goes by the method's name alone, since every project has its own `isEmpty` and `isNotBlank`.
std::optional<Value> call_static(std::string_view name, std::span<const Value> arguments);

}  // namespace sluice::mybatis
