#include "writes/rollback_engines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <sluice/driver.hpp>

#include "base/text.hpp"
#include "sql/literals.hpp"

namespace sluice::writes {
namespace {

using catalog::Column;
using catalog::Family;
using source::Cell;
using MaybeLiteral = std::optional<std::string>;

std::string as_it_is(const Column& /*column*/, const std::string& value) {
  return value;
}

bool is_whole_number(std::string_view text) {
  return sql::is_number_literal(text) && text.find_first_of(".eE") == std::string_view::npos;
}

bool type_starts_with(const Column& column, std::string_view start) {
  return to_lower(column.type).starts_with(start);
}

namespace for_postgres {

std::string selected(const Column& column, const std::string& value) {
  // JSON has dates in ISO 8601, whatever DateStyle is. The text of money goes by lc_monetary.
  if (column.family == Family::date || column.family == Family::timestamp)
    return fmt::format("pg_catalog.translate(CAST(pg_catalog.to_json({}) AS text), 'T\"', ' ')", value);
  return column.type == "money" ? fmt::format("CAST({} AS numeric)", value) : value;
}

/// A string has no type of its own, so the column's own input function reads it: that keeps -0, NaN and the
/// last bit of a `real`.
std::string literal(const sql::Syntax& syntax, const Column& column, const Cell& cell) {
  const std::string_view text = sdk::view(cell);
  if (column.type == "money") return fmt::format("CAST({} AS money)", text);
  if (cell.kind == SLUICE_BINARY) return sql::binary_literal(syntax, text);
  if (cell.kind == SLUICE_BOOLEAN)
    return std::string(sql::boolean_literal(syntax, text.find_first_of("tT1") == 0));
  if ((column.family == Family::integer || column.family == Family::decimal) && sql::is_number_literal(text))
    return std::string(text);
  sql::Syntax either_way = syntax;
  either_way.backslash_escapes = true;
  return sql::string_literal(either_way, text);
}

constexpr RollbackEngine engine{
    .selected = selected,
    .literal = literal,
    .compared = as_it_is,
    .stored = [](const Column& column,
                 const std::string& value) { return fmt::format("CAST({} AS {})", value, column.type); },
    .foreseen = [](const sql::Syntax& syntax, const Column& column,
                   const Cell& cell) { return MaybeLiteral(literal(syntax, column, cell)); },
    .parameter =
        [](const sql::Syntax& syntax, const access::Parameter& parameter) {
          return sql::string_literal(syntax, parameter.text);
        },
    .opening = [](const sql::Syntax&) { return std::string("BEGIN;\n"); },
    .utf8 = "SET client_encoding = 'UTF8';\n",
    .portable_dates_query =
        "SELECT 1 WHERE CAST(DATE '2001-02-03' AS text) = '2001-02-03' AND "
        "CAST(INTERVAL '-1 day -1 hour' AS text) <> '-1 1:00:00'",
};

}  // namespace for_postgres

namespace for_mysql {

/// A plan has TIMESTAMP values in UTC, where no hour comes twice.
std::string compared(const Column& column, const std::string& value) {
  if (!type_starts_with(column, "timestamp")) return value;
  return fmt::format(
      "IF(UNIX_TIMESTAMP({0}) > 0, CAST('1970-01-01' AS DATETIME) + INTERVAL UNIX_TIMESTAMP({0}) SECOND, "
      "{0})",
      value);
}

std::string selected(const Column& column, const std::string& value) {
  if (column.family == Family::real) return value + " * 1e0";  // A FLOAT is sent with only six digits.
  return type_starts_with(column, "bit") ? value + " + 0" : compared(column, value);
}

std::string literal(const sql::Syntax& syntax, const Column& column, const Cell& cell) {
  const std::string text(sdk::view(cell));
  if (cell.kind == SLUICE_BINARY) return sql::binary_literal(syntax, text);
  if (cell.kind == SLUICE_TEXT || !sql::is_number_literal(text)) return sql::string_literal(syntax, text);
  // Without an exponent it would be a DECIMAL, which has no -0.
  return column.family == Family::real && text.find_first_of("eE") == text.npos ? text + "e0" : text;
}

bool is_in_range(const Column& column, std::string_view number) {
  constexpr std::array<std::pair<std::string_view, int>, 6> widths{
      {{"tinyint", 8}, {"smallint", 16}, {"mediumint", 24}, {"int", 32}, {"bigint", 64}, {"", 0}}};
  const int bits = std::ranges::find_if(widths, [&](const auto& width) {
                     return type_starts_with(column, width.first);
                   })->second;
  const bool negative = number.starts_with('-');
  std::uint64_t size = 0;
  if (bits == 0 ||
      std::from_chars(number.data() + negative, number.data() + number.size(), size).ec != std::errc())
    return false;
  const std::uint64_t most = UINT64_MAX >> (64 - bits);
  return to_lower(column.type).find("unsigned") != std::string::npos ? !negative && size <= most
                                                                     : size <= most / 2 + negative;
}

/// Whether `text` has a digit wherever `form` has a 0, and is otherwise the same.
bool has_form(std::string_view text, std::string_view form) {
  return std::ranges::equal(text, form,
                            [](char a, char b) { return b == '0' ? a >= '0' && a <= '9' : a == b; });
}

/// No cast converts as a column does, so only a value that the column takes as it is will do.
bool is_stored_as_it_is(const Column& column, const Cell& cell) {
  const std::string_view text = sdk::view(cell);
  const std::size_t length = column.length.value_or(UINT32_MAX);
  if (cell.kind == SLUICE_BINARY) {
    return column.family == Family::binary &&
           (type_starts_with(column, "binary") ? text.size() == length : text.size() <= length);
  }
  switch (column.family) {
    case Family::boolean:
    case Family::integer:
      // 0 asks AUTO_INCREMENT for the next number.
      return is_whole_number(text) && is_in_range(column, text) &&
             !(column.auto_assigned && text.find_first_not_of("-0") == text.npos);
    case Family::decimal: {
      const std::size_t point = std::min(text.find('.'), text.size());
      const std::size_t scale = column.scale.value_or(0);
      return sql::is_number_literal(text) && text.find_first_of("eE") == text.npos &&
             text.size() - point <= scale + 1 &&
             point - std::min(text.find_first_not_of("-0"), point) + scale <= column.precision.value_or(0);
    }
    case Family::text:
    case Family::uuid: {
      const auto characters = std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
      if (type_starts_with(column, "enum") || type_starts_with(column, "set"))
        return cell.kind == SLUICE_TEXT && std::ranges::count(column.values, text) > 0;
      return (cell.kind == SLUICE_TEXT || is_whole_number(text)) && !text.ends_with(' ') &&
             static_cast<std::size_t>(characters) <= length;
    }
    case Family::date:
      return has_form(text, "0000-00-00");
    case Family::timestamp:
      return type_starts_with(column, "datetime") &&
             (has_form(text, "0000-00-00") || has_form(text, "0000-00-00 00:00:00"));
    default:
      return false;
  }
}

MaybeLiteral foreseen(const sql::Syntax& syntax, const Column& column, const Cell& cell) {
  if (!is_stored_as_it_is(column, cell)) return std::nullopt;
  if (cell.kind == SLUICE_BINARY) return literal(syntax, column, cell);
  // A string column compared with a number is itself taken for a number, and then many strings equal 0.
  const bool numeric = column.family == Family::boolean || column.family == Family::integer ||
                       column.family == Family::decimal;
  return literal(syntax, column, sdk::value(sdk::view(cell), numeric ? SLUICE_NUMBER : SLUICE_TEXT));
}

std::string parameter(const sql::Syntax& syntax, const access::Parameter& value) {
  if (value.kind == SLUICE_BOOLEAN) return std::string(sql::boolean_literal(syntax, value.text == "true"));
  return value.kind == SLUICE_NUMBER && sql::is_number_literal(value.text)
             ? value.text
             : sql::string_literal(syntax, value.text);
}

/// In this mode a table takes back all that it can hold: a 0 under AUTO_INCREMENT, a zero date, an ENUM's ''.
std::string opening(const sql::Syntax& syntax) {
  return fmt::format(
      "SET @sluice_mode = @@sql_mode, sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES{}';\n"
      "SET @sluice_zone = @@time_zone, time_zone = '+00:00';\n"
      "START TRANSACTION;\n",
      syntax.backslash_escapes ? "" : ",NO_BACKSLASH_ESCAPES");
}

constexpr RollbackEngine engine{
    .selected = selected,
    .literal = literal,
    .compared = compared,
    .foreseen = foreseen,
    .parameter = parameter,
    .opening = opening,
    .closing = "COMMIT;\nSET sql_mode = @sluice_mode, time_zone = @sluice_zone;\n",
    .utf8 = "SET NAMES utf8mb4;\n",
    .assigns_in_turn = true,
    .checks_each_row = true,
};

}  // namespace for_mysql

namespace for_sqlite {

/// SQLite's reading of a decimal can be off in the last bit: when that lies almost halfway between two
/// doubles, or has an extreme exponent. Such a real is written as an integer times a power of two, which is
/// exact.
std::string real_literal(const std::string& text) {
  double real = 0;
  std::from_chars(text.data(), text.data() + text.size(), real);
  if (std::isinf(real)) return real < 0 ? "-9e999" : "9e999";
  if (real == 0) return text;

  const double size = std::abs(real);
  const long double error = std::abs(std::strtold(text.c_str(), nullptr) - real);
  if (size > 1e-40 && size < 1e40 && error < 0.48L * (size - std::nextafter(size, 0.0))) return text;

  constexpr int mantissa_bits = 53, longest_step = 62;
  int exponent = 0;
  const auto mantissa = static_cast<std::int64_t>(std::ldexp(std::frexp(real, &exponent), mantissa_bits));
  std::string product = fmt::format("(CAST({} AS REAL)", mantissa);
  for (exponent -= mantissa_bits; exponent != 0;) {
    const int step = std::clamp(exponent, -longest_step, longest_step);
    product += fmt::format(" {} {}", step < 0 ? '/' : '*', std::int64_t{1} << std::abs(step));
    exponent -= step;
  }
  return product + ')';
}

/// It has the value's own storage class, whatever the column's type is.
std::string of_cell(const sql::Syntax& syntax, const Cell& cell) {
  const std::string text(sdk::view(cell));
  if (cell.kind == SLUICE_BINARY) return sql::binary_literal(syntax, text);
  if (cell.kind == SLUICE_BOOLEAN) return std::string(sql::boolean_literal(syntax, text == "true"));
  if (cell.kind != SLUICE_NUMBER) return sql::string_literal(syntax, text);
  return is_whole_number(text) ? text : real_literal(text);
}

std::string literal(const sql::Syntax& syntax, const Column& /*column*/, const Cell& cell) {
  return of_cell(syntax, cell);
}

/// A comparison with a column converts a value as storing it does, except that it never rounds an integer.
MaybeLiteral foreseen(const sql::Syntax& syntax, const Column& column, const Cell& cell) {
  constexpr std::size_t safe_digits = 15;
  if (column.family == Family::real && cell.size > safe_digits && is_whole_number(sdk::view(cell)))
    return std::nullopt;
  return of_cell(syntax, cell);
}

constexpr RollbackEngine engine{
    .selected = as_it_is,
    .literal = literal,
    .compared = as_it_is,
    .foreseen = foreseen,
    .parameter =
        [](const sql::Syntax& syntax, const access::Parameter& value) {
          return of_cell(syntax, sdk::value(value.text, value.kind));
        },
    .opening = [](const sql::Syntax&) { return std::string("BEGIN;\n"); },
    .names_schemas = false,
    .lists_generated = false,
};

}  // namespace for_sqlite
}  // namespace

const RollbackEngine* rollback_engine(const sql::Dialect& dialect) {
  constexpr std::array<std::pair<std::string_view, const RollbackEngine*>, 4> engines{{
      {"postgres", &for_postgres::engine},
      {"mysql", &for_mysql::engine},
      {"mariadb", &for_mysql::engine},
      {"sqlite", &for_sqlite::engine},
  }};
  for (const auto& [name, engine] : engines) {
    if (name == dialect.name) return engine;
  }
  return nullptr;
}

}  // namespace sluice::writes
