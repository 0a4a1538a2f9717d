#include "mybatis/log_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "mybatis/names.hpp"
#include "mybatis/sample_values.hpp"
#include "sql/literals.hpp"

namespace sluice::mybatis {
namespace {

constexpr std::string_view value_separator = ", ";
/// They refuse the Z of an Instant, and Hibernate sends them its time in UTC.
constexpr std::string_view dialects_without_zones = "mysql mariadb";

LoggedValue value_in(std::string_view text) {
  const std::string_view type = type_marker(text);
  return {text.substr(0, text.size() - (type.empty() ? 0 : type.size() + 2)), type, text == "null"};
}

/// How surely the piece is a value of its own and not the start of the next one, from 0 to 2.
int certainty_of(const LoggedValue& value) {
  if (value.null) return 1;
  const ValueType type = type_named(value.type);
  const bool numeric = type == ValueType::integer || type == ValueType::decimal;
  return type == ValueType::unknown || (numeric && !sql::is_number_literal(value.text)) ? 0 : 2;
}

/// Joins pieces to the string that follows them, the least certain first, until `wanted` are left.
void join_surplus(std::vector<std::string_view>& pieces, std::size_t wanted) {
  for (int level = 0; level <= 2; ++level) {
    std::vector<std::string_view> kept;
    for (std::size_t left = pieces.size(); left-- > 0;) {
      const std::string_view piece = pieces[left];
      if (!kept.empty() && kept.size() + left >= wanted && kept.back().ends_with("(String)") &&
          certainty_of(value_in(piece)) <= level) {
        kept.back() = {piece.data(), kept.back().data() + kept.back().size()};
      } else {
        kept.push_back(piece);
      }
    }
    pieces.assign(kept.rbegin(), kept.rend());
  }
}

std::vector<std::string_view> between_commas(std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  std::vector<std::string_view> pieces;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find(',', begin), text.size());
    pieces.push_back(trim(text.substr(begin, end - begin)));
  }
  return pieces;
}

/// What lies between the first `open` and the first `close` after it, or the last if `greedy`.
std::optional<std::string_view> enclosed(std::string_view text, std::string_view open, std::string_view close,
                                         bool greedy = false) {
  const std::size_t begin = text.find(open);
  if (begin == std::string_view::npos) return std::nullopt;
  text.remove_prefix(begin + open.size());
  const std::size_t end = greedy ? text.rfind(close) : text.find(close);
  return end == std::string_view::npos ? std::nullopt : std::optional(text.substr(0, end));
}

std::size_t number_at(std::string_view text) {
  std::size_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// From Java's `2024-01-31T10:15[Europe/Paris]` or `Wed Jan 31 10:15:00 CET 2024`.
std::string sql_moment(std::string_view text) {
  constexpr std::string_view months = "JanFebMarAprMayJunJulAugSepOctNovDec";
  if (const std::size_t month =
          text.size() >= 26 && text[3] == ' ' ? months.find(text.substr(4, 3)) : std::string_view::npos;
      month != std::string_view::npos) {
    return fmt::format("{}-{:02}-{} {}", text.substr(text.size() - 4), month / 3 + 1, text.substr(8, 2),
                       text.substr(11, 8));
  }
  std::string moment(text.substr(0, text.find('[')));
  if (moment.size() >= 16 && moment[10] == 'T') {
    moment[10] = ' ';
    if (moment[16] != ':') moment.insert(16, ":00");
  }
  return moment;
}

/// From Java's `[1, -2]`.
std::optional<std::string> bytes_in(std::string_view text) {
  if (!text.starts_with('[') || !text.ends_with(']')) return std::nullopt;
  std::string bytes;
  for (const std::string_view digits : between_commas(text)) {
    signed char byte = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), byte).ec != std::errc())
      return std::nullopt;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

bool is_address(std::string_view text) {
  const std::size_t at = text.rfind('@');
  return at != std::string_view::npos && at + 4 < text.size() &&
         text.find_first_not_of("0123456789abcdef", at + 1) == std::string_view::npos;
}

}  // namespace

LoggedValues split_values(std::string_view text, std::size_t wanted) {
  // One space follows the marker; any other is a part of the first value.
  if (text.starts_with(' ')) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  std::vector<std::string_view> pieces;
  pieces.reserve(std::min(wanted, text.size()));
  bool typed = false;
  for (std::size_t begin = 0, from = 0, end = 0; from < text.size(); from = end + value_separator.size()) {
    end = std::min(text.find(value_separator, from), text.size());
    const std::string_view piece = text.substr(begin, end - begin);
    const bool marked = !type_marker(piece).empty();
    typed |= marked;
    if (!marked && piece != "null" && end < text.size()) continue;
    pieces.push_back(piece);
    begin = end + value_separator.size();
  }
  LoggedValues found;
  if (!typed && wanted != 1) pieces = between_commas(text);
  if (!typed && wanted == 1 && text.starts_with('[') && text.ends_with(']'))
    pieces = {text.substr(1, text.size() - 2)};
  if (pieces.size() > wanted && wanted > 0) {
    found.ambiguous = wanted > 1;
    join_surplus(pieces, wanted);
  }
  found.all.reserve(pieces.size());
  for (const std::string_view piece : pieces) found.all.push_back(value_in(piece));
  return found;
}

std::optional<NumberedValue> numbered_value(const LogEvent& event) {
  const std::string_view text = trim(event.text);
  if (event.framework == Framework::jdbc_template) {
    const auto value = enclosed(text, "parameter value [", "], value class [", true);
    if (!value) return std::nullopt;
    const std::string_view type =
        enclosed(text.substr(text.rfind("], value class [")), "class [", "]").value_or("");
    return NumberedValue{number_at(text), {*value, type, type == "null"}};
  }
  if (text.starts_with('[') || text.starts_with('(')) {
    const bool old = text.starts_with('[');
    const auto type = old ? enclosed(text, "as [", "]") : enclosed(text, ":", ")");
    auto value = enclosed(text, old ? " - [" : "<- [", "]", true);
    if (!value && text.ends_with("<null>")) value = "null";
    if (type && value) return NumberedValue{number_at(text.substr(1)), {*value, *type, value == "null"}};
  }
  // Hibernate 5's message for an enum.
  constexpr std::string_view target = "] to parameter: [";
  const std::size_t at = text.rfind(target);
  if (at == std::string_view::npos) return std::nullopt;
  return NumberedValue{number_at(text.substr(at + target.size())),
                       {text.substr(0, at), "", text.substr(0, at) == "null"}};
}

std::optional<std::string> logged_literal(const LoggedValue& value, const sql::Syntax& syntax) {
  if (value.null) return "NULL";
  const std::string_view text = value.text;
  const ValueType type = type_named(value.type);
  if (type != ValueType::text && is_address(text)) return std::nullopt;
  if (type == ValueType::text) return sql::string_literal(syntax, text);
  if (type >= ValueType::date) {
    std::string moment = sql_moment(text);
    if (moment.ends_with('Z') && is_among(syntax.dialect->name, dialects_without_zones)) moment.pop_back();
    return sql::string_literal(syntax, moment);
  }
  if (value.type.ends_with("BINARY") || value.type == "BLOB" || value.type == "byte[]") {
    if (const auto bytes = bytes_in(text)) return sql::binary_literal(syntax, *bytes);
    if (value.type == "BLOB") return std::nullopt;
  }
  const bool by_its_looks = value.type.empty() && !(text.size() > 1 && text[0] == '0' && is_digit(text[1]));
  if (type != ValueType::unknown || by_its_looks) {
    if (sql::is_number_literal(text)) return std::string(text);
    if (text == "true" || text == "false") return std::string(sql::boolean_literal(syntax, text == "true"));
  }
  return sql::string_literal(syntax, text);
}

}  // namespace sluice::mybatis
