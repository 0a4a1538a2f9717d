#include "options.hpp"

#include <getopt.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <sluice/url.hpp>

#include "checks.hpp"

namespace sluice::kit {
namespace {

constexpr option long_options[] = {
    {"user", required_argument, nullptr, 'u'},
    {"password", required_argument, nullptr, 'p'},
    {"driver-path", required_argument, nullptr, 'd'},
    {"driver-class", required_argument, nullptr, 'c'},
    {"timeout", required_argument, nullptr, 't'},
    {"only", required_argument, nullptr, 'o'},
    {"strict", no_argument, nullptr, 's'},
    {"except", required_argument, nullptr, 'e'},
    {"help", no_argument, nullptr, 'h'},
    {},
};

void add_checks(std::vector<std::string>& names, std::string_view list) {
  do {
    if (std::ranges::count(checks, names.emplace_back(sdk::take_until(list, ',')), &Check::name) == 0) {
      throw std::invalid_argument("--only and --except take names of checks, with commas between");
    }
  } while (!list.empty());
}

std::chrono::seconds seconds_in(std::string_view text) {
  int seconds = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, seconds).ptr != end || seconds < 1 || seconds > 150) {
    throw std::invalid_argument("--timeout takes a number of seconds from 1 to 150");
  }
  return std::chrono::seconds(seconds);
}

}  // namespace

std::string usage() {
  std::string text = R"(Usage: sluice-driver-test [OPTION...] DRIVER.so URL

Checks that a driver keeps to sluice/driver.h. It makes and drops one table, sluice_kit_..., and ends
only sessions of its own. The status is 0 if no check fails, 1 if one does, and 2 if none could be run.
A URL of the form env:NAME is read from that variable.

  --user NAME
  --password TEXT      or, out of sight of other users, the variable SLUICE_DRIVER_TEST_PASSWORD
  --driver-path PATH   the source settings driver_path and driver_class
  --driver-class NAME
  --timeout SECONDS    for each check (30)
  --only CHECK,...     runs just these
  --strict             fails also if a check is unsupported or not tried,
  --except CHECK,...   unless it is one of these

The checks:)";
  for (std::size_t i = 0; i < checks.size(); ++i) text.append(i % 7 ? " " : "\n  ").append(checks[i].name);
  return text + '\n';
}

std::optional<Options> parse_options(int count, char** arguments) {
  Options options;
  if (const char* password = std::getenv("SLUICE_DRIVER_TEST_PASSWORD")) options.password = password;
  opterr = 0;
  for (int letter = 0; (letter = getopt_long(count, arguments, "h", long_options, nullptr)) != -1;) {
    switch (letter) {
      case 'u':
        options.user = optarg;
        break;
      case 'p':
        options.password = optarg;
        break;
      case 'd':
        options.driver_path = *optarg ? std::filesystem::absolute(optarg) : "";
        break;
      case 'c':
        options.driver_class = optarg;
        break;
      case 't':
        options.timeout = seconds_in(optarg);
        break;
      case 'o':
        add_checks(options.only, optarg);
        break;
      case 's':
        options.strict = true;
        break;
      case 'e':
        add_checks(options.except, optarg);
        break;
      case 'h':
        return std::nullopt;
      default:
        throw std::invalid_argument("an option is unknown, or lacks its value");
    }
  }
  if (count - optind != 2) throw std::invalid_argument("name a driver's file and a URL");
  options.file = arguments[optind];
  options.url = arguments[optind + 1];
  if (options.url.starts_with("env:")) {
    const char* url = std::getenv(options.url.substr(4).c_str());
    if (!url) throw std::invalid_argument("the variable after env: is not set");
    options.url = url;
  }
  if (options.file.find("://") != std::string::npos || options.url.find(':') == std::string::npos) {
    throw std::invalid_argument("name the driver's file first, and then a URL that starts with its scheme");
  }
  return options;
}

}  // namespace sluice::kit
