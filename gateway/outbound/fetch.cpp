#include "outbound/fetch.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <boost/url/parse.hpp>

#include "base/address.hpp"
#include "base/text.hpp"
#include "outbound/transfer.hpp"

namespace sluice::outbound {
namespace {

struct WebAddress {
  bool https = false;
  std::string host;
  std::string origin;
};

/// Only the scheme and the authority are judged, since people leave `[` or `|` unencoded in the rest.
std::optional<WebAddress> web_address(std::string_view url) {
  const std::size_t slashes = url.find("://");
  if (slashes == std::string_view::npos) return std::nullopt;
  const auto parsed = boost::urls::parse_uri(url.substr(0, url.find_first_of("/?#", slashes + 3)));
  const std::string scheme = to_lower(url.substr(0, slashes));
  if (!parsed || parsed->encoded_host().empty() || (scheme != "http" && scheme != "https"))
    return std::nullopt;
  return WebAddress{scheme == "https", std::string(parsed->encoded_host()),
                    scheme + "://" + std::string(parsed->encoded_host_and_port())};
}

decltype(&sluice_transfer) load_transfer() {
  const auto file =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / SLUICE_TRANSFER_MODULE;
  void* module = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = module ? dlsym(module, "sluice_transfer") : nullptr;
  if (!entry) throw Failed(fmt::format("Cannot load the HTTP client: {}", dlerror()));
  return reinterpret_cast<decltype(&sluice_transfer)>(entry);
}

}  // namespace

Response fetch(const Request& request, const std::stop_token& stop) {
  const auto address = web_address(request.url);
  if (!address) throw Failed("The address is not an http or https URL");
  const auto has_line_break = [](const std::string& text) {
    return text.find_first_of("\r\n") != std::string::npos;
  };
  if (std::ranges::any_of(request.headers, has_line_break)) throw Failed("A header holds a line break");

  static const auto transfer = load_transfer();
  Response response;
  std::string fault;
  transfer(request, is_loopback(address->host), stop, response, fault);
  if (!fault.empty()) throw Failed(fmt::format("{}: {}", address->origin, fault));
  return response;
}

std::string origin_of(std::string_view url) {
  const auto address = web_address(url);
  return address ? address->origin : std::string();
}

std::string_view path_of(std::string_view url) {
  url = url.substr(0, url.find_first_of("?#"));
  return url.substr(std::min(url.size(), url.find('/', url.find("://") + 3)));
}

bool is_protected(std::string_view url) {
  const auto address = web_address(url);
  return address && (address->https || is_loopback(address->host));
}

}  // namespace sluice::outbound
