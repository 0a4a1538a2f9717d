#include "config/jdbc_options.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "config/settings.hpp"
#include "config/text_file.hpp"
#include "config/url.hpp"
#include "config/values.hpp"

namespace sluice::config {

JdbcOptions::JdbcOptions(std::string_view query, bool plus_is_space) {
  for (const std::string_view option : split(query, '&')) {
    if (option.empty()) continue;
    const std::string_view name = option.substr(0, option.find('='));
    const std::string_view value = option.substr(std::min(name.size() + 1, option.size()));
    options_.push_back({std::string(trim(name)), percent_decoded(value, plus_is_space)});
    if (options_.back().value.find('\0') != std::string::npos) throw BadSettings("a JDBC option holds %00");
  }
}

std::optional<std::string> JdbcOptions::take(std::string_view name) {
  std::optional<std::string> value;
  for (Option& option : options_) {
    if (!equal_ignoring_case(option.name, name)) continue;
    option.understood = true;
    value = option.value;
  }
  return value;
}

std::optional<bool> JdbcOptions::take_flag(std::string_view name) {
  const std::optional<std::string> value = take(name);
  if (!value) return std::nullopt;
  try {
    return value->empty() || parse_boolean(*value);
  } catch (const BadSettings& fault) {
    throw BadSettings("the JDBC option " + std::string(name) + ": " + fault.what());
  }
}

std::optional<std::string> JdbcOptions::take_choice(std::string_view name,
                                                    std::initializer_list<Meaning> meanings) {
  const std::optional<std::string> value = take(name);
  if (!value) return std::nullopt;
  std::vector<std::string> choices;
  for (const auto& [jdbc, native] : meanings) {
    if (equal_ignoring_case(*value, jdbc)) return std::string(native);
    choices.emplace_back(jdbc);
  }
  throw BadSettings("the JDBC option " + std::string(name) + ": the native driver can honour only " +
                    join(choices));
}

void JdbcOptions::drop(std::span<const std::string_view> patterns) {
  for (Option& option : options_) {
    const auto covers = [&](std::string_view pattern) { return matches(pattern, option.name); };
    if (std::any_of(patterns.begin(), patterns.end(), covers)) option.understood = true;
  }
}

void JdbcOptions::refuse_the_rest() const {
  std::vector<std::string> names;
  bool after_password = false;  // What follows a password may be the rest of it.
  for (const Option& option : options_) {
    const bool is_word = !option.name.empty() && name_from(option.name) == option.name;
    if (!option.understood && !after_password && is_word) {
      names.push_back(option.name);
    } else if (!option.understood) {
      names.emplace_back(after_password ? "the one after the password (write an & in a password as %26)"
                                        : "one with an odd name");
    }
    after_password = matches("*password*", option.name) || (after_password && !option.understood);
  }
  names.erase(std::unique(names.begin(), names.end()), names.end());
  if (!names.empty()) {
    throw BadSettings("the native driver cannot honour these JDBC options, which may affect security: " +
                      join(names) + ". Remove them, or write a native URL");
  }
}

}  // namespace sluice::config
