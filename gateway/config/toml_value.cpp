#include "config/toml_value.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "config/settings.hpp"
#include "config/text_file.hpp"
#include "config/values.hpp"

namespace sluice::config {

std::vector<Piece> TomlValue::pieces() const {
  if (!node_.is_string()) throw BadSettings("expected a string in quotes");
  const std::string& written = node_.as_string()->get();
  if (written.find('\0') != std::string::npos) throw BadSettings("expected a string with no NUL character");
  return environment_.expand(written);
}

void TomlValue::expect_one_of(std::initializer_list<std::string> choices) const {
  const std::string word = node_.is_string() ? to_lower(trim(text())) : "";
  if (std::find(choices.begin(), choices.end(), word) != choices.end()) return;
  throw BadSettings("expected one of " + join(choices));
}

std::filesystem::path TomlValue::path() const {
  return resolve(folder_, text());
}

std::string TomlValue::unquoted(std::string_view kind) const {
  if (node_.is_integer()) return std::to_string(node_.as_integer()->get());
  if (!node_.is_string()) return "";
  const std::vector<Piece> parts = pieces();
  if (std::none_of(parts.begin(), parts.end(), [](const Piece& piece) { return piece.expanded; })) {
    throw BadSettings("expected " + std::string(kind) + ", without quotes");
  }
  return text_of(parts);
}

bool TomlValue::boolean() const {
  if (node_.is_boolean()) return node_.as_boolean()->get();
  return parse_boolean(node_.is_string() ? unquoted("true or false") : "");
}

std::size_t TomlValue::number(std::size_t least, std::size_t most) const {
  return parse_number(unquoted("a whole number"), least, most);
}

std::size_t TomlValue::size() const {
  return parse_size(node_.is_string() ? text() : unquoted("a size"));
}

std::chrono::milliseconds TomlValue::duration() const {
  return parse_duration(node_.is_string() ? text() : "");
}

std::vector<std::string> TomlValue::texts() const {
  const toml::array* items = node_.as_array();
  if (items == nullptr || !(items->empty() || items->is_homogeneous(toml::node_type::string))) {
    throw BadSettings(R"(expected a list of strings, such as ["a", "b"])");
  }
  std::vector<std::string> result;
  for (const toml::node& item : *items)
    result.emplace_back(trim(TomlValue(item, environment_, folder_).text()));
  std::erase(result, "");
  return result;
}

std::vector<std::filesystem::path> TomlValue::paths() const {
  std::vector<std::filesystem::path> result;
  for (const std::string& item : texts()) result.push_back(resolve(folder_, item));
  return result;
}

}  // namespace sluice::config
