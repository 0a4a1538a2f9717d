#include "mybatis/names.hpp"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <cstring>

#include "base/text.hpp"

namespace sluice::mybatis {
namespace {

bool is_capital(char c) {
  return c != to_lower(c);
}

/// Takes up to `most` digits off the start of `text`.
char32_t take_code(std::string_view& text, int base, std::size_t most) {
  unsigned code = 0;
  const char* end = std::from_chars(text.data(), text.data() + std::min(most, text.size()), code, base).ptr;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return code;
}

}  // namespace

std::string_view leading_name(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_name_part)};
}

std::string_view trailing_name(std::string_view text) {
  return {std::find_if_not(text.rbegin(), text.rend(), is_name_part).base(), text.end()};
}

std::string_view simple_name(std::string_view qualified) {
  return qualified.substr(qualified.rfind('.') + 1);
}

bool is_among(std::string_view word, std::string_view list) {
  for (std::size_t begin = 0, end = 0; begin < list.size(); begin = end + 1) {
    for (end = begin; end < list.size() && list[end] != ' ';) ++end;
    if (end - begin == word.size() && equal_ignoring_case(word, list.substr(begin, end - begin))) return true;
  }
  return false;
}

std::size_t position_in(std::string_view text, std::string_view part, std::size_t from) {
  if (text.empty()) return text.find(part);
  const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found == nullptr ? std::string_view::npos
                          : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

std::string snake_case(std::string_view name) {
  std::string out;
  for (const char c : name) {
    if (is_capital(c) && !out.empty()) out += '_';
    out += to_lower(c);
  }
  return out;
}

std::string camel_case(std::string_view name) {
  std::string out;
  for (const std::string& word : words_of(name)) out += out.empty() ? word : capitalized(word);
  return out;
}

std::string capitalized(std::string_view name) {
  std::string out(name);
  if (!out.empty()) out[0] = to_upper(out[0]);
  return out;
}

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  char last = '_';
  const auto separates = [](char c) { return c == '_' || !is_name_part(c); };
  for (const char c : name) {
    if (!separates(c)) {
      if (separates(last) || (is_capital(c) && !is_capital(last))) words.emplace_back();
      words.back() += to_lower(c);
    }
    last = c;
  }
  return words;
}

bool has_word(std::string_view name, std::string_view list) {
  return std::ranges::any_of(words_of(name), [&](const std::string& word) { return is_among(word, list); });
}

bool names_getter(std::string_view name) {
  return name.size() > 3 && name.starts_with("get") && is_capital(name[3]);
}

std::string property_of_getter(std::string_view method) {
  const std::size_t verb = method.starts_with("get") ? 3 : method.starts_with("is") ? 2 : method.size();
  std::string property(method.substr(verb));
  if (property.size() == 1 || (property.size() > 1 && !is_capital(property[1]))) {
    property[0] = to_lower(property[0]);
  }
  return property;
}

std::string unescape_java(std::string_view written) {
  constexpr std::string_view letters = "btnfrs", meanings = "\b\t\n\f\r ";
  std::string out;
  while (!written.empty()) {
    const char c = written.front();
    written.remove_prefix(1);
    if (c != '\\' || written.empty()) {
      out += c;
    } else if (written.front() >= '0' && written.front() <= '7') {
      append_code_point(out, take_code(written, 8, 3));
    } else if (written.front() == 'u') {
      written.remove_prefix(1);
      char32_t code = take_code(written, 16, 4);
      if (code >> 10 == 0xd800 >> 10 && written.starts_with("\\u")) {
        written.remove_prefix(2);
        code = 0x10000 + ((code & 0x3ff) << 10) + (take_code(written, 16, 4) & 0x3ff);
      }
      append_code_point(out, code);
    } else {
      const std::size_t known = letters.find(written.front());
      if (written.front() != '\n') out += known == std::string_view::npos ? written.front() : meanings[known];
      written.remove_prefix(1);
    }
  }
  return out;
}

void append_code_point(std::string& out, char32_t code) {
  out += boost::locale::conv::utf_to_utf<char>(&code, &code + 1);
}

}  // namespace sluice::mybatis
