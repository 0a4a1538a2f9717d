#include "config/properties.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "base/text.hpp"
#include "config/text_file.hpp"

namespace sluice::config {
namespace {

std::string_view without_indent(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\f"), text.size()));
}

bool ends_in_lone_backslash(std::string_view line) {
  return (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1;
}

/// Takes a run of \uXXXX escapes at once, since a character may need two.
std::u16string take_unicode_escapes(std::string_view& rest) {
  std::u16string units;
  for (; rest.starts_with("\\u"); rest.remove_prefix(6)) {
    const std::string_view hex = rest.substr(2, 4);
    std::uint16_t unit = 0;
    if (std::from_chars(hex.begin(), hex.end(), unit, 16).ptr - hex.begin() != 4 || unit == 0) {
      throw BadSettings(R"(\u must be followed by a character's four hex digits; write \\ or / in a path)");
    }
    units += static_cast<char16_t>(unit);
  }
  return units;
}

/// Takes and unescapes text up to the first of `ends` that is not escaped.
std::string take_escaped(std::string_view& rest, std::string_view ends) {
  constexpr std::string_view escapes = "tnrf", meanings = "\t\n\r\f";
  std::string text;
  while (!rest.empty() && ends.find(rest.front()) == std::string_view::npos) {
    if (rest.starts_with("\\u")) {
      append_utf16(text, take_unicode_escapes(rest));
    } else if (rest.front() == '\\' && rest.size() > 1) {
      const std::size_t known = escapes.find(rest[1]);
      text += known == std::string_view::npos ? rest[1] : meanings[known];
      rest.remove_prefix(2);
    } else {
      text += rest.front();
      rest.remove_prefix(1);
    }
  }
  return text;
}

Property property_of(std::string_view entry, std::size_t line) {
  std::string key = take_escaped(entry, "=: \t\f");
  entry = without_indent(entry);
  if (entry.starts_with('=') || entry.starts_with(':')) entry = without_indent(entry.substr(1));
  return {std::move(key), take_escaped(entry, ""), line};
}

}  // namespace

std::vector<Property> parse_properties(std::string_view text, Faults& faults) {
  std::vector<Property> properties;
  const std::vector<std::string_view> lines = split(text, '\n');
  for (std::size_t at = 0; at < lines.size();) {
    const std::size_t first = at + 1;
    std::string_view line = without_indent(lines[at++]);
    if (line.starts_with('#') || line.starts_with('!')) continue;

    std::string entry;
    while (ends_in_lone_backslash(line)) {
      entry += line.substr(0, line.size() - 1);
      line = at < lines.size() ? without_indent(lines[at++]) : "";
    }
    entry += line;
    if (entry.empty()) continue;
    faults.check(first, "bad escape", [&] { properties.push_back(property_of(entry, first)); });
  }
  return properties;
}

}  // namespace sluice::config
