#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// A host is a name or an IP address. An IPv6 address may have brackets.
namespace sluice {

bool is_ip_address(std::string_view host);

/// Whether `host` is "localhost" or a loopback address.
bool is_loopback(std::string_view host);

std::string_view without_brackets(std::string_view host);

/// "host:port", as a URL has it. `host` has no brackets.
std::string authority(std::string_view host, std::uint16_t port);

}  // namespace sluice
