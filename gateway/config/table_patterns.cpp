#include "config/table_patterns.hpp"

#include <string>
#include <utility>

#include "base/text.hpp"

namespace sluice::config {
namespace {

/// Takes one part from the start of `rest`, and leaves it at the `.` or `,` that follows.
std::string take_name_part(std::string_view& rest) {
  rest = trim(rest);
  if (rest.find_first_of("[\"`'") != 0) {
    const std::string_view part = rest.substr(0, rest.find_first_of(".,"));
    if (part.find_first_of("[]\"`") != std::string_view::npos) {
      throw BadSettings("a bracket or quote must enclose a whole part of a name");
    }
    rest.remove_prefix(part.size());
    return std::string(trim(part));
  }

  const char closer = rest.front() == '[' ? ']' : rest.front();
  std::string part;
  for (;; part += closer) {
    const std::size_t end = rest.find(closer, 1);
    if (end == std::string_view::npos) throw BadSettings("a bracket or quote is never closed");
    part += rest.substr(1, end - 1);
    rest.remove_prefix(end + 1);
    if (!rest.starts_with(closer)) break;
  }
  rest = trim(rest);
  if (!rest.empty() && rest.find_first_of(".,") != 0) {
    throw BadSettings("expected '.' or ',' after a closing bracket or quote");
  }
  return part;
}

TablePattern pattern_of(std::vector<std::string> parts) {
  if (parts.size() > 3 || parts.back().empty()) {
    throw BadSettings("expected table, schema.table or catalog.schema.table");
  }
  if (parts.size() == 1 && parts.front() == "*") return {"", "*", "*"};
  parts.insert(parts.begin(), 3 - parts.size(), "");
  return {parts[0], parts[1], parts[2]};
}

/// The parts of each name in a list.
std::vector<std::vector<std::string>> split_names(std::string_view text) {
  std::vector<std::vector<std::string>> names;
  while (!(text = trim(text)).empty()) {
    if (text.starts_with(',')) {
      text.remove_prefix(1);
      continue;
    }
    std::vector<std::string> parts = {take_name_part(text)};
    while (text.starts_with('.')) {
      text.remove_prefix(1);
      parts.push_back(take_name_part(text));
    }
    names.push_back(std::move(parts));
  }
  return names;
}

}  // namespace

std::vector<TablePattern> parse_table_patterns(std::string_view text) {
  std::vector<TablePattern> patterns;
  for (std::vector<std::string>& parts : split_names(text)) patterns.push_back(pattern_of(std::move(parts)));
  return patterns;
}

std::vector<ColumnPattern> parse_column_patterns(std::string_view text) {
  std::vector<ColumnPattern> patterns;
  for (std::vector<std::string>& parts : split_names(text)) {
    if (parts.size() < 2 || parts.size() > 4 || parts.back().empty())
      throw BadSettings("expected table.column or schema.table.column; *.column means that of every table");
    patterns.push_back({pattern_of({parts.begin(), parts.end() - 1}), parts.back(), join(parts, ".")});
  }
  return patterns;
}

}  // namespace sluice::config
