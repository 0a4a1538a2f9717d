#include "config/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/url/parse.hpp>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>

#include "base/text.hpp"
#include "config/settings.hpp"

namespace sluice::config {
namespace {

constexpr std::size_t longest_name = 48;  // Many clients allow 64 characters in a tool's name.

struct Unit {
  std::string_view name;
  double factor;
};

constexpr Unit time_units[] = {{"ms", 1},     {"s", 1e3},    {"m", 60e3},
                               {"min", 60e3}, {"h", 3600e3}, {"d", 86400e3}};
constexpr Unit size_units[] = {{"", 1},     {"B", 1},         {"kB", 1e3},      {"MB", 1e6},
                               {"GB", 1e9}, {"KiB", 1 << 10}, {"MiB", 1 << 20}, {"GiB", 1 << 30}};

/// A decimal number times its unit, if that lies between 1 and `most`.
std::optional<std::size_t> quantity(std::string_view text, std::span<const Unit> units, double most) {
  text = trim(text);
  double number = 0;  // Stays 0, and so out of range, when there is no number.
  const char* end = std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed).ptr;
  const std::string_view name = trim({end, text.end()});
  for (const Unit& unit : units) {
    const double amount = number * unit.factor;
    if (equal_ignoring_case(name, unit.name) && amount >= 1 && amount <= most) return std::llround(amount);
  }
  return std::nullopt;
}

bool fits_in_name(char c) {
  return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || is_digit(c) || c == '_' || c == '-';
}

}  // namespace

bool parse_boolean(std::string_view text) {
  const std::string word = to_lower(trim(text));
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  throw BadSettings("expected true or false");
}

std::size_t parse_number(std::string_view text, std::size_t least, std::size_t most) {
  text = trim(text);
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc() && end == text.end() && number >= least && number <= most) return number;
  throw BadSettings("expected a whole number from " + std::to_string(least) + " to " + std::to_string(most));
}

std::chrono::milliseconds parse_duration(std::string_view text, std::chrono::milliseconds most) {
  if (const auto count = quantity(text, time_units, static_cast<double>(most.count())))
    return std::chrono::milliseconds(*count);
  const auto days = most / std::chrono::days(1);
  throw BadSettings(
      fmt::format(R"(expected a time from "1ms" to "{}" with its unit (ms, s, m, h or d), such as "30s")",
                  days == 1 ? "24h" : fmt::format("{}d", days)));
}

std::size_t parse_size(std::string_view text, std::size_t most) {
  if (const auto bytes = quantity(text, size_units, static_cast<double>(most))) return *bytes;
  throw BadSettings(
      fmt::format(R"(expected a size from 1 byte to "{}GiB", such as 4096, "32KiB" or "2MB")", most >> 30));
}

Rate parse_rate(std::string_view text) {
  text = trim(text);
  if (text.empty() || equal_ignoring_case(text, "off")) return {};
  const std::size_t slash = std::min(text.find('/'), text.size());
  const std::string period(trim(text.substr(std::min(slash + 1, text.size()))));
  try {
    return {parse_number(text.substr(0, slash), 1, 1'000'000'000),
            parse_duration(period.find_first_of("0123456789") == 0 ? period : '1' + period)};
  } catch (const BadSettings&) {
    throw BadSettings(R"(expected calls and a period, such as "20/s", "600/min" or "100/10s"; or "off")");
  }
}

std::string parse_web_url(std::string_view text) {
  text = trim(text);
  if (text.empty()) return {};
  const auto url = boost::urls::parse_uri(text);
  if (!url || url->encoded_host().empty() || (scheme_of(text) != "http" && scheme_of(text) != "https"))
    throw BadSettings("expected a URL that starts with https:// or http://");
  return std::string(text);
}

std::string host_of(std::string_view web_url) {
  return boost::urls::url_view(web_url).host();
}

std::string parse_name(std::string_view text) {
  if (text.empty() || text.size() > longest_name || !std::all_of(text.begin(), text.end(), fits_in_name)) {
    throw BadSettings("expected a name of 1 to " + std::to_string(longest_name) +
                      " ASCII letters, digits, '_' and '-'");
  }
  return std::string(text);
}

std::string name_from(std::string_view text) {
  std::string name;
  bool gap = false;
  for (const char c : text) {
    if (fits_in_name(c)) {
      if (gap && !name.empty()) name += '_';
      name += c;
    }
    gap = !fits_in_name(c);
  }
  return name.empty() ? "db" : name.substr(0, longest_name);
}

void set_listen(ServerSettings& server, std::string_view host_and_port) {
  const std::string_view text = trim(host_and_port);
  const std::size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);

  const auto fits_in_host = [&](char c) {
    return fits_in_name(c) || c == '.' || (bracketed && (c == ':' || c == '%'));
  };
  const std::string expected = "expected HOST:PORT to listen on, such as 127.0.0.1:8808 or [::1]:8808";
  if (colon == std::string_view::npos || host.empty() ||
      !std::all_of(host.begin(), host.end(), fits_in_host)) {
    throw BadSettings(expected);
  }
  try {
    server.port = static_cast<std::uint16_t>(parse_number(text.substr(colon + 1), 0, 65535));
  } catch (const BadSettings&) {
    throw BadSettings(expected + ", with a port from 0 to 65535");
  }
  server.host = host;
}

}  // namespace sluice::config
