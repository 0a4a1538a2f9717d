#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

// The requests that Sluice itself makes over HTTP.
namespace sluice::outbound {

struct Request {
  std::string url;                                               ///< http or https.
  std::vector<std::string> headers{};                            ///< Each as "Name: value".
  std::optional<std::string> body{};                             ///< With one it is a POST, and else a GET.
  std::chrono::milliseconds timeout = std::chrono::seconds(10);  ///< For all of it.
  std::size_t max_bytes = std::size_t{1} << 20;                  ///< Of the response's body.
  std::filesystem::path ca_file{};                               ///< Empty for the system's authorities.
};

struct Response {
  int status = 0;
  std::string body;
};

/// No whole response came. Of the URL, `what()` shows no more than origin_of() does.
class Failed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Blocks until there is a response of any status; a redirect is returned and not followed. Throws Failed, at
/// once if `stop` fires. Safe from several threads.
Response fetch(const Request& request, const std::stop_token& stop = {});

/// The scheme, host and port, which are safe to log: a login, path or query can hold a secret. Empty if `url`
/// is not an http or https URL.
std::string origin_of(std::string_view url);

/// What stands between the origin and any query.
std::string_view path_of(std::string_view url);

/// Whether no one on the network can read or change what is fetched: it is https, or on this machine.
bool is_protected(std::string_view url);

}  // namespace sluice::outbound
