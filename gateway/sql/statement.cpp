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

std::string Statement::text_with(std::vector<Edit> edits) const {
  std::ranges::stable_sort(edits, {},
                           [](const Edit& edit) { return std::pair(edit.span.begin, edit.span.end); });
  std::string result;
  std::uint32_t copied = span.begin;
  for (const Edit& edit : edits) {
    result.append(text({copied, edit.span.begin})).append(edit.text);
    copied = edit.span.end;
  }
  return result.append(text({copied, span.end}));
}

std::string Statement::text_with_numbered_placeholders(std::vector<Edit> edits) const {
  const auto gap = [this](std::uint32_t at) {
    const bool outside = at < span.begin || at >= span.end;
    return outside || std::string_view(" \t\n(),").find(source[at]) != std::string_view::npos ? "" : " ";
  };
  for (const auto& [place, number, counts_rows] : placeholders) {
    if (text(place) == "?")
      edits.push_back({place, fmt::format("{}${}{}", gap(place.begin - 1), number, gap(place.end))});
  }
  return text_with(std::move(edits));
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
