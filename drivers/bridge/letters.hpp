// Text without regard to the locale, which vendors' libraries change for the whole process.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace sluice::bridge {

inline constexpr std::string_view spaces = " \t\n\r\f\v";

inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// What may start a bare name.
inline bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80);
}

inline std::string lowered(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

inline std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(spaces)));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

inline std::string replaced(std::string_view text, std::string_view part, std::string_view replacement) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(part)) != text.npos; text.remove_prefix(at + part.size()))
    result.append(text.substr(0, at)).append(replacement);
  return result.append(text);
}

/// Between two of `quote`, which is doubled inside.
inline std::string enclosed(std::string_view text, char quote) {
  return quote + replaced(text, {&quote, 1}, std::string(2, quote)) + quote;
}

}  // namespace sluice::bridge
