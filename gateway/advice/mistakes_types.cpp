// Values that do not fit their column's type.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>

#include "advice/mistakes.hpp"
#include "advice/values.hpp"
#include "base/text.hpp"
#include "sql/builtin_lists.hpp"

namespace sluice::advice {
namespace {

using catalog::Family;

bool has_digit(std::string_view text) {
  return text.find_first_of("0123456789") != std::string_view::npos;
}

bool compares_order(Node comparison) {
  const Outcomes outcomes = comparison.comparison();
  return comparison.is(NodeKind::between) || (outcomes != none && outcomes != equal && outcomes != unequal);
}

bool is_temporal(Family family) {
  return family == Family::date || family == Family::time || family == Family::timestamp;
}

/// Engines read many formats, so this is false only for what none could mean.
bool may_be_moment(std::string_view text) {
  if (!has_digit(text))
    return sql::lists_word("allballs epoch infinity -infinity +infinity now today tomorrow yesterday",
                           to_lower(trim(text)));
  const std::optional<std::chrono::year_month_day> date = date_in(text);
  return !date || date->ok() || text.starts_with("0000-00-00");
}

bool is_listed(const Engine& engine, const catalog::Column& column, std::string_view text) {
  if (column.values.empty() || column.holds_several || column.family != Family::text) return true;
  return std::ranges::any_of(column.values, [&](const std::string& value) {
    return engine.loose_enums ? equal_ignoring_case(trim(value), trim(text)) : value == text;
  });
}

/// What the string should have been, or nothing if it will do.
std::string wanted_instead(const Engine& engine, const catalog::Column& column, const std::string& text) {
  const bool is_strict = engine.typing == Typing::strict;
  if (is_number(column.family)) {
    const bool is_other_notation = has_digit(text) && engine.refuses_bad_strings &&
                                   (text.find_first_of("_$") != std::string::npos || text.starts_with("0x"));
    if (!number_in(text) && !is_other_notation) return "a number";
    const bool is_whole = text.find_first_of(".eEnN") == std::string::npos;
    return column.family == Family::integer && is_strict && !is_whole && !is_other_notation ? "a whole number"
                                                                                            : "";
  }
  if (is_temporal(column.family) && !may_be_moment(text))
    return column.family == Family::time ? "a time such as '13:45:00'" : "a date such as '2024-01-31'";
  if (column.family == Family::boolean && !number_in(text) &&
      !(engine.typing != Typing::coercing &&
        sql::lists_word("f false n no off on t true y yes", to_lower(trim(text)))))
    return "TRUE or FALSE";
  const auto is_hex = [](char c) { return std::isxdigit(static_cast<unsigned char>(c)) != 0; };
  constexpr int uuid_digits = 32;
  if (column.family == Family::uuid && engine.typing != Typing::affinity &&
      std::ranges::count_if(text, is_hex) != uuid_digits)
    return "a UUID";
  return is_listed(engine, column, text) ? "" : "one of '" + join(column.values, "', '") + '\'';
}

/// "customer.email is varchar(60)"
std::string declared(const Analysis& analysis, const Meeting& meeting) {
  return fmt::format("{} is {}", label_of(analysis, meeting.item, *meeting.column),
                     one_line(meeting.column->type, 80));
}

void check_string(const Analysis& analysis, const Meeting& meeting, const std::string& text, Report& report) {
  const Engine& engine = analysis.engine;
  const catalog::Column& column = *meeting.column;
  const bool is_order = compares_order(meeting.comparison);
  // SQLite compares dates as text, so any text is a bound; and `<> ''` is how its users skip blanks.
  if ((engine.typing == Typing::affinity && meeting.comparison &&
       (text.empty() || (is_order && is_temporal(column.family)))) ||
      (is_order && !column.values.empty()))
    return;
  const std::string wanted = wanted_instead(engine, column, text);
  if (wanted.empty()) return;
  std::string_view effect = "the statement fails";
  if (meeting.comparison && (!engine.refuses_bad_strings || !column.values.empty())) {
    const bool converts =
        engine.typing == Typing::coercing && (is_number(column.family) || column.family == Family::boolean);
    effect = converts ? "it is taken for its leading digits, or for 0" : "no row can hold it";
  } else if (engine.typing == Typing::affinity && column.values.empty()) {
    effect = "it is stored as text, unless the table is STRICT";
  }
  report.add(meeting.value,
             fmt::format("{}, and {} is not such a value: {}.", declared(analysis, meeting),
                         meeting.value.excerpt(), effect),
             fmt::format("Give {}.", wanted));
}

/// A number or a boolean.
void check_number(const Analysis& analysis, const Meeting& meeting, const Constant& value, Report& report) {
  const Engine& engine = analysis.engine;
  const Family family = meeting.column->family;
  const std::string given = meeting.value.excerpt();
  const bool fits = value.kind == Constant::Kind::boolean ? family == Family::boolean : is_number(family);
  if (fits || family == Family::other) return;
  const std::string fix =
      family == Family::boolean ? "Write TRUE or FALSE."
      : is_number(family)       ? "Write 1 or 0."
      : family == Family::text
          ? fmt::format("Put it in quotes: '{}'{}.", given,
                        compares_order(meeting.comparison) ? ", or CAST the column if it holds numbers" : "")
          : fmt::format("Give a {} value, in quotes.", meeting.column->type);
  // Anything can be stored as text.
  if (engine.typing == Typing::strict &&
      (meeting.comparison || family != Family::text || !meeting.column->values.empty())) {
    report.add(meeting.value,
               fmt::format("{}, and {} does not convert {} to that: the statement fails.",
                           declared(analysis, meeting), engine.name, given),
               fix);
  } else if (engine.typing == Typing::coercing && meeting.comparison && family == Family::text &&
             meeting.column->values.empty()) {
    report.add(meeting.value,
               fmt::format("{}, so to compare it with {}, {} turns each value into a number: '12abc' counts "
                           "as 12, and 'abc' as 0.",
                           declared(analysis, meeting), given, engine.name),
               fix);
  }
}

void check_columns(const Analysis& analysis, const Meeting& meeting, Report& report) {
  const std::optional<Reference> other = analysis.reference(meeting.value);
  if (!other || !other->column || meeting.column->family != Family::text) return;
  const Family family = other->column->family;
  const bool is_strict = analysis.engine.typing == Typing::strict;
  if (family == Family::text || family == Family::other || (!is_strict && !is_number(family))) return;
  if (!is_strict && analysis.engine.typing != Typing::coercing) return;
  report.add(
      is_strict ? Severity::high : Severity::medium, meeting.comparison,
      fmt::format("{} and {} is {}: {}.", declared(analysis, meeting),
                  label_of(analysis, other->item, *other->column), other->column->type,
                  is_strict ? "the statement fails" : "the text is taken for its leading digits, or for 0"),
      fmt::format("Check that these are the right columns; if so, CAST {} to text.",
                  meeting.value.excerpt()));
}

/// The lowest and the highest that an integer type holds, for those that a double tells exactly.
std::optional<std::pair<double, double>> integer_range(const std::string& type) {
  static constexpr std::array<std::pair<std::string_view, int>, 5> bits{
      {{"tinyint", 8}, {"smallint", 16}, {"mediumint", 24}, {"int", 32}, {"integer", 32}}};
  const std::string name = to_lower(type);
  for (const auto& [word, count] : bits) {
    if (name.substr(0, name.find_first_of("( ")) != word) continue;
    const double size = std::ldexp(1, count);
    return name.find("unsigned") == std::string::npos ? std::pair(-size / 2, size / 2 - 1)
                                                      : std::pair(0.0, size - 1);
  }
  return std::nullopt;
}

/// That in `VARCHAR(40)`.
std::optional<std::uint32_t> declared_length(const std::string& type) {
  const std::size_t open = type.find('(');
  std::uint32_t length = 0;
  if (open != std::string::npos) std::from_chars(type.data() + open + 1, type.data() + type.size(), length);
  return length > 0 ? std::optional(length) : std::nullopt;
}

void check_length(const Analysis& analysis, const Meeting& meeting, std::string_view text, Report& report) {
  const catalog::Column& column = *meeting.column;
  const bool is_enforced = analysis.engine.typing != Typing::affinity;
  const std::optional<std::uint32_t> most = is_enforced ? column.length : declared_length(column.type);
  // Spaces at the end are dropped without complaint.
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  const auto length = std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
  if (!most || length <= *most || !column.values.empty()) return;
  report.add(
      is_enforced ? Severity::high : Severity::low, meeting.value,
      fmt::format("{}, and the value has {} characters{}.", declared(analysis, meeting), length,
                  is_enforced ? "" : fmt::format(", which {} stores all the same", analysis.engine.name)),
      fmt::format("Shorten it to {}, or widen {}.", *most, column.name));
}

void check_range(const Analysis& analysis, const Meeting& meeting, double number, Report& report) {
  const catalog::Column& column = *meeting.column;
  std::optional<std::pair<double, double>> range;
  const auto scale = static_cast<int>(column.family == Family::decimal ? column.scale.value_or(0) : 0);
  const double unit = std::pow(10, -scale);
  constexpr std::uint32_t exact_digits = 15;
  if (column.family == Family::integer) range = integer_range(column.type);
  if (column.family == Family::decimal && column.precision && column.scale) {
    const double past = std::pow(10, static_cast<int>(*column.precision) - scale);
    if (*column.precision > exact_digits && std::abs(number) <= past) return;
    range = {unit - past, past - unit};
  }
  if (!range || !std::isfinite(number) ||
      (number >= range->first - unit / 2 && number <= range->second + unit / 2))
    return;
  report.add(
      meeting.value,
      fmt::format("{}, and {} is out of its range.", declared(analysis, meeting), meeting.value.excerpt()),
      fmt::format("Give a number {}, or widen {}.",
                  column.precision.value_or(0) > exact_digits && column.family == Family::decimal
                      ? fmt::format("of at most {} whole digits", static_cast<int>(*column.precision) - scale)
                      : fmt::format("from {:.{}f} to {:.{}f}", range->first, scale, range->second, scale),
                  column.name));
}

}  // namespace

void type_mismatch(const Analysis& analysis, Report& report) {
  for (const std::vector<Meeting>& meetings : {stored_values(analysis), compared_values(analysis)}) {
    for (const Meeting& meeting : meetings) {
      const Constant value = meeting.value.constant();
      if (value.kind == Constant::Kind::string) check_string(analysis, meeting, value.text, report);
      if (value.kind == Constant::Kind::number || value.kind == Constant::Kind::boolean)
        check_number(analysis, meeting, value, report);
      if (meeting.comparison) check_columns(analysis, meeting, report);
    }
  }
  if (analysis.engine.typing != Typing::strict) return;
  for (const Node match : analysis.nodes(NodeKind::infix)) {
    const std::optional<Reference> operand =
        match.matches_pattern() ? analysis.reference(match.first()) : std::nullopt;
    if (!operand || !operand->column) continue;
    const Family family = operand->column->family;
    if (family == Family::text || family == Family::binary || family == Family::other) continue;
    report.add(match,
               fmt::format("{}, and only text can be matched with a pattern: the statement fails.",
                           declared(analysis, {operand->column, operand->item, {}, {}})),
               fmt::format("Compare it with a range, or write CAST({} AS text).", match.first().excerpt()));
  }
}

void value_too_long(const Analysis& analysis, Report& report) {
  for (const Meeting& meeting : stored_values(analysis)) {
    const Constant value = meeting.value.constant();
    if (value.kind != Constant::Kind::string && value.kind != Constant::Kind::number) continue;
    if (meeting.column->family == Family::text) check_length(analysis, meeting, value.text, report);
    const std::optional<double> number = number_in(value.text);
    if (number && analysis.engine.typing != Typing::affinity) check_range(analysis, meeting, *number, report);
  }
}

}  // namespace sluice::advice
