#include "base/address.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <optional>
#include <string>

#include "base/text.hpp"

namespace sluice {
namespace {

/// An IPv4 address is given in its IPv6 form.
std::optional<in6_addr> address_of(std::string_view host) {
  std::string text(without_brackets(host));
  if (text.find(':') == std::string::npos) text.insert(0, "::ffff:");
  in6_addr address{};
  return inet_pton(AF_INET6, text.c_str(), &address) == 1 ? std::optional(address) : std::nullopt;
}

}  // namespace

bool is_ip_address(std::string_view host) {
  return address_of(host).has_value();
}

bool is_loopback(std::string_view host) {
  if (host == "127.0.0.1" || equal_ignoring_case(host, "localhost")) return true;
  const auto address = address_of(host);
  return address && (IN6_IS_ADDR_LOOPBACK(&*address) ||
                     (IN6_IS_ADDR_V4MAPPED(&*address) && address->s6_addr[12] == 127));
}

std::string_view without_brackets(std::string_view host) {
  return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
}

std::string authority(std::string_view host, std::uint16_t port) {
  return host.find(':') == std::string_view::npos ? fmt::format("{}:{}", host, port)
                                                  : fmt::format("[{}]:{}", host, port);
}

}  // namespace sluice
