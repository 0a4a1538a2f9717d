#include "mybatis/surroundings.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "mybatis/names.hpp"

namespace sluice::mybatis {
namespace {

/// Takes a word, a quoted text or one symbol off the end of `sql`.
std::string_view take_last(std::string_view& sql) {
  sql = trim(sql);
  if (sql.empty()) return {};
  std::size_t length = std::max<std::size_t>(trailing_name(sql).size(), 1);
  if (sql.size() > 1 && (sql.back() == '\'' || sql.back() == '"' || sql.back() == '`')) {
    length = sql.size() - std::min(sql.rfind(sql.back(), sql.size() - 2), sql.size() - 1);
  }
  const std::string_view taken = sql.substr(sql.size() - length);
  sql.remove_suffix(length);
  return taken;
}

/// Whether `before` ends with a key of ORDER BY.
bool ends_with_sort_key(std::string_view before) {
  const std::string_view last = take_last(before);
  if (last.empty() || is_among(last, "asc desc") ||
      !(is_name_part(last.back()) || last.back() == '`' || last.back() == '"'))
    return false;
  for (std::string_view word = take_last(before); !word.empty(); word = take_last(before)) {
    if (is_among(word, "by")) return is_among(take_last(before), "order");
    if (is_among(word, "select from where limit )")) break;
  }
  return false;
}

}  // namespace

std::optional<Value> paging_value(std::string_view before, std::string_view after) {
  const std::string_view last = take_last(before);
  if (is_among(last, "offset")) return Value::integer(0);
  if (is_among(last, "limit")) return Value::integer(trim(after).starts_with(',') ? 0 : 10);
  if (is_among(last, "top first next")) return Value::integer(10);
  if (is_among(last, "interval")) return Value::integer(1);
  take_last(before);
  return last == "," && is_among(take_last(before), "limit") ? std::optional(Value::integer(10))
                                                             : std::nullopt;
}

Compared compared_with(std::string_view before) {
  Compared found;
  bool compares = false;
  for (std::string_view word = take_last(before); !word.empty(); word = take_last(before)) {
    if (is_among(word, "= < > ! in like ilike between not")) {
      compares = true;
      found.by_pattern |= is_among(word, "like ilike");
    } else if (compares) {
      if (word.front() == '"' || word.front() == '`') word = word.substr(1, word.size() - 2);
      if (leading_name(word) == word) found.column = word;
      break;
    } else if (word.front() != '\'' && !is_among(word, "( , ? | and concat lower upper")) {
      break;
    }
  }
  return found;
}

std::string stand_in(std::string_view name, std::string_view before, std::string_view after,
                     std::string_view column) {
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  if (std::ranges::count(line, '\'') % 2 == 1) {
    const ValueType type = type_suggested_by(name);
    return sample_value(type == ValueType::unknown && line.ends_with('%') ? ValueType::text : type, name)
        .java_text();
  }
  // A prefix or a suffix of a name.
  if (!leading_name(after).empty() && !after.starts_with('$')) return "";
  if (!trailing_name(before).empty()) return before.ends_with('_') ? "0" : "";
  if (const auto count = paging_value(before, after)) return count->java_text();
  if (after.starts_with('.')) return snake_case(name);

  std::string_view rest = before;
  std::string_view last = take_last(rest);
  const bool quoted = before.ends_with('`') || before.ends_with('"');
  if (quoted) {
    rest = before.substr(0, before.size() - 1);
    last = take_last(rest);
  }
  const std::string_view next = trim(after);
  if (is_among(last, "from join into update table exists truncate"))
    return is_among(name, "table") ? "table_name" : snake_case(name);
  if (is_among(last, "escape")) return "'!'";
  if (quoted || last == ".") return std::string(column);
  if (is_among(last, "by")) return "1";
  if (is_among(last, "select") && has_word(name, "distinct top limit hint")) return "";
  if (is_among(last, "select distinct"))
    return is_among(leading_name(next), "from") || next.empty() ? "*" : "1";
  if (next.find_first_of("=<>!") == 0 || is_among(leading_name(next), "in like is between not"))
    return std::string(column);
  if (next.starts_with("#{"))
    return is_name_part(last.empty() ? ' ' : last.back()) && !is_among(last, "where and or")
               ? "="
               : std::string(column) + " =";
  if (is_among(last, "set")) return std::string(column) + " = " + std::string(column);
  while (last == "(" && is_among(trailing_name(trim(rest)), "where and or on")) last = take_last(rest);
  if (is_among(last, "where and or on having when")) return "1 = 1";
  if (is_among(last, "= < > ( , + - / like between then else"))
    return has_word(name, "column columns cols field fields key keys") ? std::string(column) : "1";
  if (is_among(last, "in")) return "(1)";
  if (ends_with_sort_key(before) && has_word(name, "dir direction order sort asc desc type") &&
      !has_word(name, "limit by"))
    return "ASC";
  // A whole clause, such as a data scope or a wrapper's conditions.
  return "";
}

}  // namespace sluice::mybatis
