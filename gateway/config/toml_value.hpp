#pragma once

#include <toml++/toml.h>

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "config/environment.hpp"
#include "config/source_settings.hpp"

namespace sluice::config {

/// A value in a TOML file, to be read as the kind that its key needs. Strings are expanded, and an expanded
/// one may stand for a boolean or a number. A wrong value throws BadSettings, which never repeats it.
class TomlValue {
 public:
  TomlValue(const toml::node& node, Environment& environment, const std::filesystem::path& folder)
      : node_(node), environment_(environment), folder_(folder) {}

  std::vector<Piece> pieces() const;
  std::string text() const { return text_of(pieces()); }

  /// One of `choices`, written in any letter case: its place among them, or itself.
  std::size_t choice(std::initializer_list<std::string> choices) const;
  std::string word(std::initializer_list<std::string> choices) const {
    return choices.begin()[choice(choices)];
  }

  std::filesystem::path path() const;
  bool boolean() const;
  std::size_t number(std::size_t least, std::size_t most) const;
  std::size_t size(std::size_t most = std::size_t{1} << 30) const;
  std::chrono::milliseconds duration(std::chrono::milliseconds most = std::chrono::hours(24)) const;
  double real() const;

  /// A string, a number, a boolean or an array of those.
  Json json() const;

  /// The text of a string, a number or a boolean.
  std::string scalar() const;

  /// The items of an array of strings, without those that expand to nothing.
  std::vector<std::string> texts() const;
  std::vector<std::filesystem::path> paths() const;
  std::vector<TablePattern> table_patterns() const;

  /// As `texts`, but a lone string will do.
  std::vector<std::string> one_or_more() const;

 private:
  /// The text of an integer, or of a string that holds a variable. A plain string is no `kind`.
  std::string unquoted(std::string_view kind) const;

  const toml::node& node_;
  Environment& environment_;
  const std::filesystem::path& folder_;
};

}  // namespace sluice::config
