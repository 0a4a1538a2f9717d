#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mybatis/log_events.hpp"
#include "sql/dialect.hpp"

namespace sluice::mybatis {

struct LoggedValue {
  std::string_view text;
  /// A Java or JDBC type; empty if the log has none.
  std::string_view type{};
  bool null = false;
};

struct LoggedValues {
  std::vector<LoggedValue> all;
  /// The text could also be split in another way.
  bool ambiguous = false;
};

/// Splits MyBatis's `1(Integer), a, b(String), null`, into `wanted` values if it can.
LoggedValues split_values(std::string_view text, std::size_t wanted);

struct NumberedValue {
  std::size_t number;  ///< From 1.
  LoggedValue value;
};

/// Nothing if the message turns out to be another.
std::optional<NumberedValue> numbered_value(const LogEvent& event);

/// Nothing if the log shows only the object's address, as it does for a stream.
std::optional<std::string> logged_literal(const LoggedValue& value, const sql::Syntax& syntax);

}  // namespace sluice::mybatis
