#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::mybatis {

enum class Framework : std::uint8_t { mybatis, hibernate, jdbc_template };

/// A message of a log that gives SQL or values, with the lines that continue it.
struct LogEvent {
  enum class Kind : std::uint8_t {
    statement,
    values,  ///< All those of one execution.
    value,   ///< One, with its number.
  };

  Kind kind;
  Framework framework;
  std::size_t line;
  std::string_view text;  ///< What follows the marker.
  std::string thread{};   ///< Empty if the log does not show it.
  std::string_view logger{};
};

/// The `Type` of a text that ends with `(Type)`; else empty.
std::string_view type_marker(std::string_view text);

/// Empty means MyBatis's own.
struct LogPrefixes {
  std::string_view sql, values;
};

/// The events point into the log, which must outlive this, or into this.
class LogEvents {
 public:
  LogEvents(std::string_view log, const LogPrefixes& prefixes);
  LogEvents(const LogEvents&) = delete;

  std::vector<LogEvent> all;

 private:
  std::deque<std::string> rewritten_;
};

}  // namespace sluice::mybatis
