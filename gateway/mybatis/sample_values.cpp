#include "mybatis/sample_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "mybatis/names.hpp"

namespace sluice::mybatis {
namespace {

struct TypeWords {
  ValueType type;
  std::string_view type_names;
  /// Those that end the name of such a value.
  std::string_view last_words;
};

constexpr std::array<TypeWords, 8> type_words{{
    {ValueType::text,
     "String Character char CharSequence VARCHAR NVARCHAR NCHAR LONGVARCHAR LONGNVARCHAR CLOB NCLOB",
     "name names username nickname title email mail keyword keywords search text content description desc "
     "remark "
     "comment note address city country url path label password message pattern query word like"},
    {ValueType::integer, "int _int Integer long _long short byte BigInteger BIGINT SMALLINT TINYINT",
     "id ids count num age quantity qty size limit offset rows page version year days sort stock index "
     "revision"},
    {ValueType::decimal, "BigDecimal double float DECIMAL NUMERIC REAL",
     "price amount total balance rate salary cost fee score weight"},
    {ValueType::boolean, "boolean _boolean BIT", ""},
    {ValueType::date, "Date LocalDate", "date day birthday"},
    {ValueType::time, "Time LocalTime OffsetTime", ""},
    {ValueType::timestamp,
     "Timestamp LocalDateTime OffsetDateTime ZonedDateTime Instant Calendar DateTime TIMESTAMP_WITH_TIMEZONE "
     "TIMESTAMP_UTC timestamptz",
     "time at timestamp datetime since until created updated modified"},
    {ValueType::uuid, "UUID", "uuid guid"},
}};

/// Text of these kinds is often kept in a column of one or two characters.
constexpr std::string_view code_words =
    "id ids status state type flag sex gender level code kind mode visible deleted enabled";

}  // namespace

ValueType type_named(std::string_view name) {
  if (name.empty()) return ValueType::unknown;
  const auto found = std::ranges::find_if(
      type_words, [&](const TypeWords& row) { return is_among(simple_name(name), row.type_names); });
  return found == type_words.end() ? ValueType::unknown : found->type;
}

ValueType type_suggested_by(std::string_view name) {
  std::vector<std::string> words = words_of(name);
  while (words.size() > 1 && is_among(words.back(), "list from to start end begin min max before after"))
    words.pop_back();
  if (words.empty()) return ValueType::unknown;
  const auto found = std::ranges::find_if(
      type_words, [&](const TypeWords& row) { return is_among(words.back(), row.last_words); });
  return found == type_words.end() ? ValueType::unknown : found->type;
}

Value sample_value(ValueType type, std::string_view name, int ordinal) {
  const std::vector<std::string> words = words_of(name);
  // The end of a range must lie after its start.
  const bool upper = has_word(name, "end to until max before high");
  const int number = ordinal + 1;
  const std::string day =
      upper ? fmt::format("{}-12-31", 2024 + ordinal) : fmt::format("2024-01-{:02}", number);
  const std::string time = upper ? "23:59:59" : "00:00:00";
  const ValueType suggested = type_suggested_by(name);
  if (type == ValueType::text && suggested >= ValueType::date) type = suggested;
  if (type == ValueType::date && suggested == ValueType::timestamp) type = suggested;
  switch (type) {
    case ValueType::integer:
      return Value::integer(upper ? 100 + ordinal : number);
    case ValueType::decimal:
      return Value::number(fmt::format("{}.5", upper ? 100 + ordinal : number));
    case ValueType::boolean:
      return Value::boolean(true);
    case ValueType::date:
      return Value::string(day);
    case ValueType::time:
      return Value::string(time);
    case ValueType::timestamp:
      return Value::string(day + ' ' + time);
    case ValueType::uuid:
      return Value::string(fmt::format("00000000-0000-4000-8000-{:012}", number));
    default:
      break;
  }
  const std::string suffix = ordinal == 0 ? "" : std::to_string(number);
  if (has_word(name, "email mail")) return Value::string("user" + suffix + "@example.com");
  const bool coded = words.empty() || is_among(words.back(), code_words) || words.front() == "is";
  const bool numeric = suggested == ValueType::integer || suggested == ValueType::decimal;
  return Value::string(type == ValueType::unknown || coded || numeric ? std::to_string(number)
                                                                      : "sample" + suffix);
}

}  // namespace sluice::mybatis
