#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace sluice::mybatis {

constexpr bool is_blank(char c) {
  return static_cast<unsigned char>(c) <= ' ';
}

/// Whether it may stand in a name, in Java, OGNL or SQL.
constexpr bool is_name_part(char c) {
  return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$' || (c & 0x80) != 0;
}

/// The name that starts `text`; it may be empty.
std::string_view leading_name(std::string_view text);

/// The name that ends `text`; it may be empty.
std::string_view trailing_name(std::string_view text);

/// What follows the last dot, or all of it.
std::string_view simple_name(std::string_view qualified);

/// Whether `word` is, in any letter case, in a list that is separated by single spaces.
bool is_among(std::string_view word, std::string_view list);

/// As `find`, but in linear time on any text.
std::size_t position_in(std::string_view text, std::string_view part, std::size_t from = 0);

/// As MyBatis-Plus derives a column: `userID` gives `user_i_d`.
std::string snake_case(std::string_view name);

/// `USER_NAME` and `UserName` give `userName`.
std::string camel_case(std::string_view name);

std::string capitalized(std::string_view name);

/// In lower case: `createdAt` and `CREATED_AT` give `created` and `at`.
std::vector<std::string> words_of(std::string_view name);

/// Whether one of the name's words `is_among` the list.
bool has_word(std::string_view name, std::string_view list);

/// Whether it has the form `getName`.
bool names_getter(std::string_view name);

/// The property that `getName` or `isName` reads, or nothing.
std::string property_of_getter(std::string_view method);

/// The text that the inside of a Java or OGNL literal spells.
std::string unescape_java(std::string_view written);

void append_code_point(std::string& out, char32_t code);

}  // namespace sluice::mybatis
