#include "sql/statement.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sql/lexer.hpp"

namespace sluice::sql {

std::uint32_t Statement::parameter_count() const {
  std::uint32_t count = 0;
  for (const Placeholder& placeholder : placeholders) count = std::max(count, placeholder.number);
  return count;
}

std::string Statement::text_with_numbered_placeholders() const {
  const auto separates = [](char c) {
    return std::string_view(" \t\n(),").find(c) != std::string_view::npos;
  };
  std::string result;
  std::uint32_t copied = span.begin;
  for (const Placeholder& placeholder : placeholders) {
    if (text(placeholder.span) != "?") continue;
    result += text({copied, placeholder.span.begin});
    copied = placeholder.span.end;
    if (!result.empty() && !separates(result.back())) result += ' ';
    result += '$';
    result += std::to_string(placeholder.number);
    if (copied < span.end && !separates(source[copied])) result += ' ';
  }
  return result += text({copied, span.end});
}

std::string Statement::position(Span part) const {
  std::size_t line = 1;
  std::size_t column = 1;
  for (std::size_t i = source.starts_with(byte_order_mark) ? byte_order_mark.size() : 0; i < part.begin;
       ++i) {
    if (source[i] == '\n' || (source[i] == '\r' && source.substr(i + 1, 1) != "\n")) {
      ++line;
      column = 1;
    } else if ((source[i] & 0xC0) != 0x80) {
      ++column;
    }
  }
  return fmt::format("line {}, column {}", line, column);
}

}  // namespace sluice::sql
