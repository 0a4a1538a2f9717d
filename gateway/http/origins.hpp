#pragma once

#include <string_view>

#include "http/options.hpp"

// Keeps web pages from reaching the server through their visitors' browsers, directly or by DNS rebinding.
namespace sluice::http {

/// An absent header passes both checks, since every browser sends them.
bool host_allowed(const Options& options, std::string_view host_header);
bool origin_allowed(const Options& options, std::string_view origin_header);

/// Whether a Host header holds an IP address, which no rebinding can produce.
bool names_an_address(std::string_view host_header);

}  // namespace sluice::http
