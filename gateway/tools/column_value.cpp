#include "tools/column_value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "sql/literals.hpp"
#include "sql/write_traits.hpp"
#include "tools/arguments.hpp"

namespace sluice::tools {
namespace {

using ColumnValue = std::variant<access::Parameter, std::string>;

constexpr std::string_view decimal_digits = "0123456789";

struct IntegerType {
  std::string_view name;
  unsigned bits;
};

constexpr IntegerType integer_types[] = {{"tinyint", 8}, {"smallint", 16}, {"mediumint", 24},
                                         {"int", 32},    {"integer", 32},  {"bigint", 64}};

std::string is_not(std::string_view expected, const Json& value) {
  if (!value.is_string() && !value.is_number()) return mismatch(expected, value);
  return fmt::format("expected {}, received {} {}", expected, value.type_name(),
                     value.is_string()
                         ? fmt::format("'{}'", utf8::prefix(value.get_ref<const std::string&>(), 40))
                         : value.dump());
}

/// Whether `text` starts as `form` does, where 9 stands for any digit.
bool has_form(std::string_view text, std::string_view form) {
  return text.size() >= form.size() &&
         std::ranges::equal(form, text.substr(0, form.size()), [](char f, char c) {
           return f == '9' ? decimal_digits.find(c) != decimal_digits.npos : f == c;
         });
}

unsigned number_at(std::string_view text, std::size_t start, std::size_t size, int base = 10) {
  unsigned number = 0;
  std::from_chars(text.data() + start, text.data() + start + size, number, base);
  return number;
}

bool is_hex(std::string_view text) {
  return text.find_first_not_of("0123456789abcdefABCDEF") == text.npos;
}

ColumnValue integer_for(const catalog::Column& column, const Json& value, const sql::WriteTraits& traits) {
  const std::string type = to_lower(column.type);
  if (value.is_boolean() && type == "tinyint(1)")
    return access::Parameter{SLUICE_NUMBER, value == true ? "1" : "0"};
  std::string text = value.is_string() || value.is_number() ? parameter_of(value).text : "";
  if (text.ends_with(".0")) text.resize(text.size() - 2);
  if (!sql::is_number_literal(text) || text.find_first_of(".eE") != text.npos)
    return is_not("integer", value);

  const auto* known =
      std::ranges::find(integer_types, type.substr(0, type.find_first_of("( ")), &IntegerType::name);
  if (traits.has_one_integer_type || known != std::end(integer_types)) {
    const unsigned bits = traits.has_one_integer_type ? 64 : known->bits;
    const bool is_unsigned = !traits.has_one_integer_type && type.find("unsigned") != type.npos;
    const std::uint64_t most = UINT64_MAX >> (64 - bits + (is_unsigned ? 0 : 1));
    const std::uint64_t least = is_unsigned ? 0 : most + 1;
    const bool is_negative = text.starts_with('-');
    std::uint64_t size = 0;
    const auto fault =
        std::from_chars(text.data() + (is_negative ? 1 : 0), text.data() + text.size(), size).ec;
    if (fault != std::errc() || size > (is_negative ? least : most))
      return fmt::format("must be from {}{} to {}", is_unsigned ? "" : "-", least, most);
  }
  return access::Parameter{SLUICE_NUMBER, text};
}

ColumnValue number_for(const catalog::Column& column, const Json& value, const sql::WriteTraits& traits) {
  const std::string text = value.is_string() || value.is_number() ? parameter_of(value).text : "";
  for (const std::string_view special : {"NaN", "Infinity", "-Infinity"}) {
    // SQLite would store the word.
    if (text == special && !traits.has_one_integer_type) return access::Parameter{SLUICE_TEXT, text};
  }
  if (!sql::is_number_literal(text)) return is_not("number", value);
  if (column.family == catalog::Family::decimal && column.precision) {
    const std::size_t exponent_at = std::min(text.find_first_of("eE"), text.size());
    std::string digits =
        text.substr(text.starts_with('-') ? 1 : 0, exponent_at - (text.starts_with('-') ? 1 : 0));
    // The place of the point among `digits`, once the exponent has moved it.
    auto point = static_cast<long>(std::min(digits.find('.'), digits.size()));
    std::erase(digits, '.');
    if (exponent_at < text.size())
      point += std::clamp(std::strtol(&text[exponent_at + 1], nullptr, 10), -1'000'000L, 1'000'000L);
    if (const std::size_t first = digits.find_first_not_of('0'); first != digits.npos) {
      const long scale = column.scale.value_or(0);
      if (point - static_cast<long>(first) > *column.precision - scale ||
          static_cast<long>(digits.find_last_not_of('0')) + 1 - point > scale) {
        return fmt::format("must have at most {} digits before the point and {} after it",
                           *column.precision - scale, scale);
      }
    }
  }
  return access::Parameter{SLUICE_NUMBER, text};
}

ColumnValue truth_for(const Json& value) {
  const std::string text = value.is_primitive() ? to_lower(parameter_of(value).text) : "";
  if (text == "true" || text == "t" || text == "1") return access::Parameter{SLUICE_BOOLEAN, "true"};
  if (text == "false" || text == "f" || text == "0") return access::Parameter{SLUICE_BOOLEAN, "false"};
  return is_not("boolean", value);
}

ColumnValue text_for(const catalog::Column& column, const Json& value) {
  if (!value.is_string()) return mismatch("string", value);
  std::string text = value.get<std::string>();
  const auto characters = std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
  if (column.values.empty() && column.length && characters > *column.length)
    return fmt::format("must have at most {} characters, and has {}", *column.length, characters);
  return access::Parameter{SLUICE_TEXT, std::move(text)};
}

ColumnValue bytes_for(const catalog::Column& column, const Json& value) {
  const std::string_view text = value.is_string() ? value.get_ref<const std::string&>() : std::string_view();
  if (!text.starts_with("\\x") || text.size() % 2 != 0 || !is_hex(text.substr(2)))
    return is_not("bytes in hex, as \\x00ff", value);
  std::string bytes;
  for (std::size_t i = 2; i < text.size(); i += 2) bytes += static_cast<char>(number_at(text, i, 2, 16));
  if (column.length && bytes.size() > *column.length)
    return fmt::format("must have at most {} bytes, and has {}", *column.length, bytes.size());
  return access::Parameter{SLUICE_BINARY, std::move(bytes)};
}

/// PostgreSQL drops the offset of a value for such a column without a word, and MySQL may convert it.
bool lacks_time_zone(const catalog::Column& column, const sql::WriteTraits& traits) {
  const std::string type = to_lower(column.type);
  return !traits.has_one_integer_type &&
         (type == "datetime" || type.starts_with("datetime(") || type.ends_with("without time zone"));
}

ColumnValue zoneless_moment(std::string_view text) {
  const std::size_t zone_at = std::min(text.find_first_of("Zz+-", 16), text.size());
  if (text.find_first_not_of("Zz+-0:", zone_at) != text.npos)
    return std::string("the column has no time zone: give the time without an offset");
  return access::Parameter{SLUICE_TEXT, std::string(text.substr(0, zone_at))};
}

/// Only ISO 8601 means the same to every engine under every setting.
ColumnValue moment_for(const catalog::Column& column, const Json& value, const sql::WriteTraits& traits) {
  if (value.is_number() && traits.has_one_integer_type) return parameter_of(value);
  const std::string_view text = value.is_string() ? value.get_ref<const std::string&>() : std::string_view();
  if (column.family == catalog::Family::time) {
    const std::size_t hours_end = text.find_first_not_of("-0123456789");
    const bool fits = hours_end > 0 && hours_end != text.npos && has_form(text.substr(hours_end), ":99");
    return fits ? ColumnValue(parameter_of(value)) : is_not("a time, as 13:45:00", value);
  }
  const bool is_day = has_form(text, "9999-99-99") &&
                      std::chrono::year_month_day(std::chrono::year(static_cast<int>(number_at(text, 0, 4))),
                                                  std::chrono::month(number_at(text, 5, 2)),
                                                  std::chrono::day(number_at(text, 8, 2)))
                          .ok();
  const std::string_view rest = is_day ? text.substr(10) : "";
  const bool is_date = column.family == catalog::Family::date;
  const bool has_time = (has_form(rest, " 99:99") || has_form(rest, "T99:99")) &&
                        rest.substr(1, 5) <= "24:00" && number_at(rest, 4, 2) < 60;
  if (has_time && !is_date && lacks_time_zone(column, traits)) return zoneless_moment(text);
  if ((is_day && (rest.empty() || rest == " BC" || (has_time && !is_date))) || text == "infinity" ||
      text == "-infinity")
    return parameter_of(value);
  return is_not(is_date ? "a date, as 2026-01-31" : "a date and time, as 2026-01-31 13:45:00", value);
}

ColumnValue uuid_for(const Json& value) {
  std::string digits = value.is_string() ? value.get<std::string>() : "";
  std::erase(digits, '-');
  return digits.size() == 32 && is_hex(digits) ? ColumnValue(parameter_of(value)) : is_not("a UUID", value);
}

/// As PostgreSQL reads an array from text.
std::string array_text(const Json& items) {
  std::vector<std::string> parts;
  for (const Json& item : items) {
    parts.push_back(item.is_null() ? "NULL"
                    : item.is_array()
                        ? array_text(item)
                        : sql::array_item(item.is_string() ? item.get<std::string>() : item.dump()));
  }
  return '{' + join(parts, ",") + '}';
}

ColumnValue by_family(const catalog::Column& column, const Json& value, const sql::WriteTraits& traits) {
  using enum catalog::Family;
  switch (column.family) {
    case boolean:
      return truth_for(value);
    case integer:
      return integer_for(column, value, traits);
    case decimal:
    case real:
      return number_for(column, value, traits);
    case text:
      return text_for(column, value);
    case binary:
      return bytes_for(column, value);
    case date:
    case time:
    case timestamp:
      return moment_for(column, value, traits);
    case uuid:
      return uuid_for(value);
    case json:
      if (!value.is_string()) return access::Parameter{SLUICE_TEXT, value.dump()};
      return Json::accept(value.get_ref<const std::string&>())
                 ? ColumnValue(parameter_of(value))
                 : is_not("an object, an array, or JSON text", value);
    case other:
      break;
  }
  if (value.is_array() && column.type.ends_with("[]"))
    return access::Parameter{SLUICE_TEXT, array_text(value)};
  return value.is_primitive() ? ColumnValue(parameter_of(value)) : mismatch("string", value);
}

}  // namespace

ColumnValue value_for(const catalog::Column& column, const Json& value, const sql::Syntax& syntax) {
  ColumnValue result = by_family(column, value, sql::write_traits(syntax));
  const auto* parameter = std::get_if<access::Parameter>(&result);
  if (!parameter || column.values.empty() || column.family != catalog::Family::text) return result;

  // Whether letter case matters is for the column's collation to say.
  const std::string_view text = parameter->text;
  for (const std::string_view item : column.holds_several ? split(text, ',') : std::vector{text}) {
    const auto is_item = [&](const std::string& allowed) { return equal_ignoring_case(allowed, item); };
    if (std::ranges::none_of(column.values, is_item) && !(column.holds_several && text.empty()))
      return fmt::format("expected one of {}, received '{}'", fmt::join(column.values, ", "),
                         utf8::prefix(item, 40));
  }
  return result;
}

}  // namespace sluice::tools
