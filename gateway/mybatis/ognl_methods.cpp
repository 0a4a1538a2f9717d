#include "mybatis/ognl_methods.hpp"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <stdexcept>

#include "base/text.hpp"
#include "mybatis/budget.hpp"
#include "mybatis/names.hpp"

namespace sluice::mybatis {
namespace {

using boost::locale::conv::utf_to_utf;

Value count_of(std::size_t count) {
  return Value::integer(static_cast<std::int64_t>(count));
}

std::vector<std::string_view> parts_between(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (std::size_t begin = 0, end = 0; begin <= text.size(); begin = end + separator.size()) {
    end = std::min(position_in(text, separator, begin), text.size());
    parts.push_back(text.substr(begin, end - begin));
  }
  return parts;
}

/// The one text that a regular expression matches; empty if it can match others.
std::string plain_pattern(std::string_view pattern) {
  if (pattern.size() == 2 && pattern[0] == '\\' && !is_name_part(pattern[1])) return {pattern[1]};
  return std::string(pattern.find_first_of("\\^$.|?*+()[]{}") == std::string_view::npos ? pattern : "");
}

std::optional<Value> split_string(const std::string& text, const std::string& separator) {
  if (separator.empty()) return std::nullopt;
  std::vector<Value> items;
  for (const std::string_view part : parts_between(text, separator))
    items.push_back(Value::string(std::string(part)));
  while (!text.empty() && !items.empty() && items.back().text().empty()) items.pop_back();
  return Value::list(std::move(items));
}

std::optional<Value> replace_in_string(const std::string& text, const std::string& old,
                                       const std::string& with) {
  if (old.empty()) return std::nullopt;
  const auto parts = parts_between(text, old);
  Budget().spend(parts.size() * with.size());
  std::string out(parts.front());
  for (const std::string_view part : std::span(parts).subspan(1)) out.append(with).append(part);
  return Value::string(std::move(out));
}

/// Java counts UTF-16 units.
Value part_of_string(const std::string& text, std::int64_t begin, std::optional<std::int64_t> end,
                     Value::Kind kind) {
  const std::u16string units = utf_to_utf<char16_t>(text);
  const std::int64_t last = end.value_or(std::ssize(units));
  if (begin < 0 || begin > last || last > std::ssize(units)) throw std::out_of_range("string");
  return Value::string(utf_to_utf<char>(units.data() + begin, units.data() + last), kind);
}

std::optional<Value> string_method(const std::string& text, std::string_view name,
                                   std::span<const Value> arguments) {
  if (arguments.empty()) {
    if (name == "length") return count_of(utf_to_utf<char16_t>(text).size());
    if (name == "isEmpty") return Value::boolean(text.empty());
    if (name == "isBlank") return Value::boolean(trim(text).empty());
    if (name == "trim" || name == "strip") return Value::string(std::string(trim(text)));
    if (name == "name") return Value::string(text);  // An enum is given as its name.
    if (name != "toLowerCase" && name != "toUpperCase") return std::nullopt;
    std::string changed = text;
    for (char& c : changed) c = name == "toLowerCase" ? to_lower(c) : to_upper(c);
    return Value::string(std::move(changed));
  }
  if (arguments[0].is(Value::Kind::integer)) {
    const std::int64_t begin = std::min<std::int64_t>(arguments[0].whole(), INT32_MAX);
    if (name == "charAt") return part_of_string(text, begin, begin + 1, Value::Kind::character);
    if (name != "substring") return std::nullopt;
    return part_of_string(text, begin,
                          arguments.size() > 1 ? std::optional(arguments[1].whole()) : std::nullopt,
                          Value::Kind::string);
  }
  const std::string other = arguments[0].java_text();
  if (arguments.size() == 2) {
    if (name == "replace") return replace_in_string(text, other, arguments[1].java_text());
    if (name == "replaceAll" && arguments[1].text().find_first_of("\\$") == std::string::npos) {
      return replace_in_string(text, plain_pattern(other), arguments[1].java_text());
    }
    return std::nullopt;
  }
  if (name == "equalsIgnoreCase") return Value::boolean(equal_ignoring_case(text, other));
  if (name == "startsWith") return Value::boolean(text.starts_with(other));
  if (name == "endsWith") return Value::boolean(text.ends_with(other));
  if (name == "concat") return Value::string(text + other);
  if (name == "split") return split_string(text, plain_pattern(other));
  const std::size_t found = position_in(text, other);
  if (name == "contains") return Value::boolean(found != std::string::npos);
  if (name != "indexOf") return std::nullopt;
  return found == std::string::npos ? Value::integer(-1)
                                    : count_of(utf_to_utf<char16_t>(text.substr(0, found)).size());
}

std::optional<Value> collection_method(const Value& target, std::string_view name,
                                       std::span<const Value> arguments) {
  const auto items = target.items();
  const bool is_map = target.is(Value::Kind::map);
  if (arguments.empty()) {
    if (name == "size") return count_of(items.size());
    if (name == "isEmpty") return Value::boolean(items.empty());
    if (name == "entrySet" || name == "toArray" || name == "iterator") return target;
    if (name == "values") return Value::list({items.begin(), items.end()});
    if (!is_map) return std::nullopt;
    if (name == "keySet") {
      std::vector<Value> keys;
      for (const std::string& key : target.keys()) keys.push_back(Value::string(key));
      return Value::list(std::move(keys));
    }
    const std::string property = property_of_getter(name);
    const Value* found = target.find(name);
    if (found == nullptr) found = target.find(property);
    if (found != nullptr) return *found;
    return property.empty() ? std::nullopt : std::optional(Value());
  }
  if (name == "contains" || name == "containsValue") {
    return Value::boolean(std::find(items.begin(), items.end(), arguments[0]) != items.end());
  }
  const Value* found = target.find(arguments[0].java_text());
  if (name == "containsKey") return Value::boolean(found != nullptr);
  if (name != "get") return std::nullopt;
  if (is_map) return found != nullptr ? *found : Value();
  const auto place = static_cast<std::size_t>(arguments[0].whole());
  if (!arguments[0].is(Value::Kind::integer) || place >= items.size()) throw std::out_of_range("list");
  return items[place];
}

}  // namespace

std::optional<Value> call_method(const Value& target, std::string_view name,
                                 std::span<const Value> arguments) {
  if (name == "toString" && arguments.empty()) return Value::string(target.java_text());
  if (name == "equals" && arguments.size() == 1) return Value::boolean(target == arguments[0]);
  if (target.is_collection()) return collection_method(target, name, arguments);
  if (target.is_text()) return string_method(target.text(), name, arguments);
  if (is_among(name, "intValue longValue shortValue byteValue")) {
    const std::string digits = target.java_text();
    return Value::number(digits.substr(0, digits.find('.')));
  }
  if (is_among(name, "doubleValue floatValue booleanValue")) return target;
  return std::nullopt;
}

std::optional<Value> call_static(std::string_view name, std::span<const Value> arguments) {
  if (name == "equals" && arguments.size() == 2) return Value::boolean(arguments[0] == arguments[1]);
  if (arguments.size() != 1) return std::nullopt;
  const Value& value = arguments[0];
  const bool null = value.is(Value::Kind::null);
  const bool empty =
      null || (value.is_text() && value.text().empty()) || (value.is_collection() && value.items().empty());
  const bool blank = empty || (value.is_text() && trim(value.text()).empty());
  if (is_among(name, "isNull")) return Value::boolean(null);
  if (is_among(name, "nonNull isNotNull notNull")) return Value::boolean(!null);
  if (is_among(name, "isEmpty isNullOrEmpty")) return Value::boolean(empty);
  if (is_among(name, "isNotEmpty notEmpty hasLength")) return Value::boolean(!empty);
  if (is_among(name, "isBlank")) return Value::boolean(blank);
  if (is_among(name, "isNotBlank notBlank hasText")) return Value::boolean(!blank);
  return std::nullopt;
}

}  // namespace sluice::mybatis
