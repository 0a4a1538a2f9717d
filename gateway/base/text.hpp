#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Letter case is ASCII's here, whatever the locale: that is how SQL engines fold keywords and bare names.
namespace sluice {

constexpr char to_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c;
}

constexpr char to_upper(char c) {
  return c >= 'a' && c <= 'z' ? static_cast<char>(c - ('a' - 'A')) : c;
}

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr bool is_ascii(char c) {
  return (c & 0x80) == 0;
}

std::string to_lower(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

/// `text` without the white space at its ends.
std::string_view trim(std::string_view text);

/// Whether `text` matches `pattern` in any letter case. Each character of `wildcards` stands for any run.
bool matches(std::string_view pattern, std::string_view text, std::string_view wildcards = "*");

/// The few `candidates` that `name` most likely misspells, best first.
std::vector<std::string> close_names(std::string_view name, std::span<const std::string> candidates);

std::string join(std::span<const std::string> parts, std::string_view separator = ", ");
std::vector<std::string_view> split(std::string_view text, char separator);

/// "1 row", "12 rows".
std::string counted(std::uint64_t count, std::string_view noun);

/// "-0.01250e7" gives "125".
std::string significant_digits(std::string_view number);

}  // namespace sluice
