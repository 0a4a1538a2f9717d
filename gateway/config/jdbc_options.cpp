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
  // An unencoded `&` or `?` in a password turns the rest of it into options, which must not be named.
  bool after_password = false, may_be_password = false;
  for (const Option& option : options_) {
    if (!option.understood) {
      names.push_back(option.name);
      may_be_password |= after_password || (option.name + option.value).find('@') != std::string::npos;
    }
    after_password = matches("*password*", option.name);
  }
  if (names.empty()) return;
  const std::string which =
      may_be_password ? "one that could also be part of a password (there, write & as %26 and ? as %3F)"
                      : join(names);
  throw BadSettings("the native driver cannot honour a JDBC option that may affect security: " + which +
                    ". Remove it, or write a native URL");
}

}  // namespace sluice::config
