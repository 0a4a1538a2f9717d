#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace sluice {
namespace {

/// A name without what writers disagree on: letter case and word separators.
std::string essence(std::string_view name) {
  std::string result = to_lower(name);
  std::erase_if(result, [](char c) { return c == '_' || c == ' ' || c == '-'; });
  return result;
}

/// The number of insertions, deletions, replacements and swaps of neighbours between two texts.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before_last(b.size() + 1), last(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before_last.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before_last[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string to_lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = to_lower(c);
  return result;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return to_lower(x) == to_lower(y); });
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n\f\v";
  const std::size_t first = text.find_first_not_of(space);
  if (first == std::string_view::npos) return text.substr(0, 0);
  return text.substr(first, text.find_last_not_of(space) + 1 - first);
}

bool matches(std::string_view pattern, std::string_view text, std::string_view wildcards) {
  constexpr auto none = std::string_view::npos;
  std::size_t p = 0, t = 0, after_wildcard = none, run_end = 0;
  while (t < text.size()) {
    if (p < pattern.size() && wildcards.find(pattern[p]) != none) {
      after_wildcard = ++p;
      run_end = t;
    } else if (p < pattern.size() && to_lower(pattern[p]) == to_lower(text[t])) {
      ++p;
      ++t;
    } else if (after_wildcard != none) {
      p = after_wildcard;
      t = ++run_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of(wildcards, p) == none;
}

std::vector<std::string> close_names(std::string_view name, std::span<const std::string> candidates) {
  constexpr std::size_t most = 5;
  const std::string wanted = essence(name);
  const std::size_t tolerance = std::clamp<std::size_t>(wanted.size() / 3, 1, 4);

  std::vector<std::pair<std::size_t, std::string_view>> ranked;
  for (const std::string& candidate : candidates) {
    const std::string other = essence(candidate);
    const bool wanted_is_shorter = wanted.size() < other.size();
    const std::string& shorter = wanted_is_shorter ? wanted : other;
    const std::string& longer = wanted_is_shorter ? other : wanted;
    const std::size_t gap = longer.size() - shorter.size();
    if (shorter.size() >= 2 && longer.find(shorter) != std::string::npos &&
        (shorter.size() >= 4 || longer.starts_with(shorter) || longer.ends_with(shorter))) {
      ranked.emplace_back(gap, candidate);
    } else if (gap <= tolerance) {
      const std::size_t distance = edit_distance(wanted, other);
      if (distance <= tolerance) ranked.emplace_back(distance, candidate);
    }
  }
  std::sort(ranked.begin(), ranked.end());
  ranked.erase(std::unique(ranked.begin(), ranked.end()), ranked.end());

  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(most, ranked.size()); ++i) names.emplace_back(ranked[i].second);
  return names;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts.begin(), parts.end(), separator));
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return (std::to_string(count) + ' ').append(noun).append(count == 1 ? "" : "s");
}

std::string significant_digits(std::string_view number) {
  std::string digits;
  for (const char c : number.substr(0, number.find_first_of("eE"))) {
    if (is_digit(c) && (c != '0' || !digits.empty())) digits += c;
  }
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits;
}

}  // namespace sluice
