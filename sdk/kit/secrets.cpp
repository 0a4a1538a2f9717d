#include "secrets.hpp"

#include <strings.h>

#include <algorithm>
#include <sluice/url.hpp>

namespace sluice::kit {
namespace {

/// `scheme://user:password@host`
std::string_view password_before_host(std::string_view url) {
  const std::size_t colon = url.find(':', std::min(url.find("//"), url.size())), at = url.rfind('@');
  return at != url.npos && colon < at ? url.substr(colon + 1, at - colon - 1) : "";
}

/// What follows `password=` or `pwd=`, in ODBC's braces or up to a separator.
std::string_view option_value(std::string_view rest) {
  if (!rest.starts_with('{')) return rest.substr(0, rest.find_first_of("&;"));
  return rest.substr(1, std::min(rest.find("};"), rest.rfind('}')) - 1);
}

}  // namespace

Secrets::Secrets(const Options& options) : secrets_{options.password} {
  const std::string_view url = options.url;
  std::vector<std::string_view> written = {password_before_host(url),
                                           password_before_host(url.substr(0, url.find_first_of("?;")))};
  for (std::size_t at = 0; at < url.size(); ++at) {
    for (const std::string_view key : {"password=", "pwd="}) {
      if (strncasecmp(&options.url[at], key.data(), key.size()) != 0) continue;
      written.push_back(option_value(url.substr(at + key.size())));
    }
  }
  for (const std::string_view secret : written) {
    secrets_.emplace_back(secret);
    if (secret.find("%00") == secret.npos) secrets_.push_back(sdk::percent_decoded(secret));
  }
  std::erase(secrets_, "");
  std::ranges::sort(secrets_, std::greater(), &std::string::size);  // One may be part of another.
}

std::string Secrets::hidden_in(std::string text) const {
  constexpr std::string_view mask = "***";
  for (const std::string& secret : secrets_) {
    for (std::size_t at = 0; (at = text.find(secret, at)) != text.npos; at += mask.size()) {
      text.replace(at, secret.size(), mask);
    }
  }
  return text;
}

}  // namespace sluice::kit
