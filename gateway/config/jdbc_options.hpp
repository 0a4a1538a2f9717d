#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sluice::config {

/// The options of a JDBC URL. A translation takes those that it honours and drops those that are harmless;
/// any that are left are refused, so none is lost unseen. Names match in any letter case.
class JdbcOptions {
 public:
  using Meaning = std::pair<std::string_view, std::string_view>;

  JdbcOptions(std::string_view query, bool plus_is_space);

  /// The option's last value.
  std::optional<std::string> take(std::string_view name);

  /// An option with no value is true.
  std::optional<bool> take_flag(std::string_view name);

  /// The native word for the option's value. Throws BadSettings if `meanings` has none.
  std::optional<std::string> take_choice(std::string_view name, std::initializer_list<Meaning> meanings);

  /// In a pattern `*` matches any run of characters.
  void drop(std::span<const std::string_view> patterns);

  /// Throws BadSettings if an option is left.
  void refuse_the_rest() const;

 private:
  struct Option {
    std::string name;
    std::string value;
    bool understood = false;
  };

  std::vector<Option> options_;
};

}  // namespace sluice::config
