#include "http/origins.hpp"

#include <algorithm>
#include <string>

#include "base/address.hpp"
#include "base/text.hpp"

namespace sluice::http {
namespace {

std::string_view without_port(std::string_view authority) {
  const std::size_t last = authority.find_last_not_of("0123456789");
  return last != std::string_view::npos && authority[last] == ':' ? authority.substr(0, last) : authority;
}

bool matches_any(const std::vector<std::string>& patterns, std::string_view text) {
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const std::string& pattern) { return matches(pattern, text); });
}

}  // namespace

bool names_an_address(std::string_view host_header) {
  return is_ip_address(without_port(host_header));
}

bool host_allowed(const Options& options, std::string_view host_header) {
  const std::string_view name = without_port(host_header);
  if (host_header.empty() || is_loopback(name)) return true;
  if (options.allowed_hosts.empty()) return !is_loopback(options.host);
  return matches_any(options.allowed_hosts, name) || matches_any(options.allowed_hosts, host_header);
}

bool origin_allowed(const Options& options, std::string_view origin_header) {
  if (origin_header.empty()) return true;
  for (const std::string_view scheme : {"http://", "https://"}) {
    if (origin_header.starts_with(scheme) && is_loopback(without_port(origin_header.substr(scheme.size())))) {
      return true;
    }
  }
  return matches_any(options.allowed_origins, origin_header);
}

}  // namespace sluice::http
