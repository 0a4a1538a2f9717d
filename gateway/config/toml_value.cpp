#include "config/toml_value.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "config/settings.hpp"
#include "config/table_patterns.hpp"
#include "config/text_file.hpp"
#include "config/values.hpp"

namespace sluice::config {

std::vector<Piece> TomlValue::pieces() const {
  if (!node_.is_string()) throw BadSettings("expected a string in quotes");
  const std::string& written = node_.as_string()->get();
  if (written.find('\0') != std::string::npos) throw BadSettings("expected a string with no NUL character");
  return environment_.expand(written);
}

std::size_t TomlValue::choice(std::initializer_list<std::string> choices) const {
  const auto* found = std::ranges::find(choices, node_.is_string() ? to_lower(trim(text())) : "");
  if (found == choices.end()) throw BadSettings("expected one of " + join(choices));
  return static_cast<std::size_t>(found - choices.begin());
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

std::size_t TomlValue::size(std::size_t most) const {
  return parse_size(node_.is_string() ? text() : unquoted("a size"), most);
}

std::chrono::milliseconds TomlValue::duration(std::chrono::milliseconds most) const {
  return parse_duration(node_.is_string() ? text() : "", most);
}

double TomlValue::real() const {
  const double number = node_.is_number() ? node_.value_or(std::nan("")) : std::nan("");
  if (!std::isfinite(number)) throw BadSettings("expected a number, without quotes");
  return number;
}

Json TomlValue::json() const {
  if (node_.is_string()) return text();
  if (node_.is_boolean()) return boolean();
  if (node_.is_integer()) return node_.as_integer()->get();
  if (node_.is_floating_point()) return real();
  if (!node_.is_array()) throw BadSettings("expected a string, a number, a boolean or a list");
  Json items = Json::array();
  for (const toml::node& item : *node_.as_array())
    items.push_back(TomlValue(item, environment_, folder_).json());
  return items;
}

std::string TomlValue::scalar() const {
  if (!node_.is_value()) throw BadSettings("expected a string, a number or a boolean");
  return node_.is_string() ? text() : json().dump();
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

std::vector<TablePattern> TomlValue::table_patterns() const {
  std::vector<TablePattern> patterns;
  for (const std::string& item : texts())
    std::ranges::move(parse_table_patterns(item), std::back_inserter(patterns));
  return patterns;
}

std::vector<std::string> TomlValue::one_or_more() const {
  return node_.is_string() ? std::vector{std::string(trim(text()))} : texts();
}

}  // namespace sluice::config
