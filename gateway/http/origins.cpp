#include "http/origins.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <optional>
#include <string>

#include "base/text.hpp"

namespace sluice::http {
namespace {

/// An IPv4 address is given in its IPv6 form.
std::optional<in6_addr> address_of(std::string_view host) {
  std::string text(without_brackets(host));
  if (text.find(':') == std::string::npos) text.insert(0, "::ffff:");
  in6_addr address{};
  return inet_pton(AF_INET6, text.c_str(), &address) == 1 ? std::optional(address) : std::nullopt;
}

std::string_view without_port(std::string_view authority) {
  const std::size_t last = authority.find_last_not_of("0123456789");
  return last != std::string_view::npos && authority[last] == ':' ? authority.substr(0, last) : authority;
}

bool matches_any(const std::vector<std::string>& patterns, std::string_view text) {
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const std::string& pattern) { return matches(pattern, text); });
}

}  // namespace

std::string_view without_brackets(std::string_view host) {
  return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
}

bool is_loopback(std::string_view host) {
  if (host == "127.0.0.1" || equal_ignoring_case(host, "localhost")) return true;
  const auto address = address_of(host);
  return address && (IN6_IS_ADDR_LOOPBACK(&*address) ||
                     (IN6_IS_ADDR_V4MAPPED(&*address) && address->s6_addr[12] == 127));
}

bool names_an_address(std::string_view host_header) {
  return address_of(without_port(host_header)).has_value();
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
