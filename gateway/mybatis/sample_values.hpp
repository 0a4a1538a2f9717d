#pragma once

#include <cstdint>
#include <string_view>

#include "mybatis/value.hpp"

namespace sluice::mybatis {

enum class ValueType : std::uint8_t { unknown, text, integer, decimal, boolean, date, time, timestamp, uuid };

/// Of a Java type, a JDBC type or a MyBatis alias.
ValueType type_named(std::string_view name);

/// What the name of a property or a column suggests.
ValueType type_suggested_by(std::string_view name);

/// A plausible value, which differs for each `ordinal` from 0. Of an unknown type it is '1', which engines
/// compare with text and numbers alike.
Value sample_value(ValueType type, std::string_view name, int ordinal = 0);

}  // namespace sluice::mybatis
