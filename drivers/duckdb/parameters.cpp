#include "parameters.hpp"

#include <charconv>
#include <optional>

namespace sluice::duck {
namespace {

template <typename Number>
std::optional<Number> number_in(std::string_view text) {
  Number number{};
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  return fault == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<duckdb_decimal> decimal_in(std::string_view text) {
  constexpr int widest = 38;
  const bool negative = text.starts_with('-');
  __int128_t digits = 0;
  std::uint8_t width = 0, scale = 0;
  bool past_point = false;
  for (const char c : text.substr(negative ? 1 : 0)) {
    if (c == '.' && !std::exchange(past_point, true)) continue;
    if (c < '0' || c > '9' || ++width > widest) return std::nullopt;
    digits = digits * 10 + (c - '0');
    if (past_point) ++scale;
  }
  if (width == 0) return std::nullopt;
  if (negative) digits = -digits;
  return {{width, scale, {static_cast<std::uint64_t>(digits), static_cast<std::int64_t>(digits >> 64)}}};
}

duckdb_state bind_value(duckdb_prepared_statement statement, idx_t number, const sluice_value& value) {
  const std::string_view text = sdk::view(value);
  if (value.kind == SLUICE_NULL) return duckdb_bind_null(statement, number);
  if (value.kind == SLUICE_BOOLEAN) return duckdb_bind_boolean(statement, number, text == "true");
  if (value.kind == SLUICE_NUMBER) {
    if (const auto small = number_in<std::int32_t>(text)) return duckdb_bind_int32(statement, number, *small);
    if (const auto whole = number_in<std::int64_t>(text)) return duckdb_bind_int64(statement, number, *whole);
    if (const auto decimal = decimal_in(text)) return duckdb_bind_decimal(statement, number, *decimal);
    // A longer run of digits stays text, which DuckDB casts exactly to the type that its place calls for.
    const auto real = text.find_first_of("eE") == text.npos ? std::nullopt : number_in<double>(text);
    if (real) return duckdb_bind_double(statement, number, *real);
  }
  return duckdb_bind_varchar_length(statement, number, text.empty() ? "" : text.data(), text.size());
}

}  // namespace

void bind_parameters(const Prepared& statement, std::span<const sluice_value> values) {
  if (const idx_t expected = duckdb_nparams(statement.get()); expected != values.size()) {
    throw sdk::Failure{"the statement takes " + std::to_string(expected) + " parameters, but got " +
                       std::to_string(values.size())};
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (bind_value(statement.get(), i + 1, values[i]) != DuckDBSuccess) {
      throw sdk::Failure{"DuckDB does not take the value of parameter " + std::to_string(i + 1)};
    }
  }
}

}  // namespace sluice::duck
