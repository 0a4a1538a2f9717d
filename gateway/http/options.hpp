#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "http/route.hpp"

namespace sluice::identity {
class Authenticator;
}

namespace sluice::http {

struct Options {
  /// An IPv4 or IPv6 address (brackets are optional), or a name.
  std::string host = "127.0.0.1";
  /// 0 lets the kernel choose.
  std::uint16_t port = 8808;
  /// Web origins that may call besides loopback ones, such as "https://app.example.com". `*` matches any run.
  std::vector<std::string> allowed_origins;
  /// Names that the Host header may hold besides loopback ones, with or without a port. `*` matches any run.
  /// If there are none and `host` is not loopback, every name passes.
  std::vector<std::string> allowed_hosts;
  std::size_t max_body = std::size_t{4} << 20;
  /// How long a connection may stay idle, take over sending a request, or leave a reply unread.
  std::chrono::milliseconds idle_timeout = std::chrono::seconds(75);
  unsigned threads = 1;
  /// A connection beyond these is answered with 503 and closed.
  std::size_t max_connections = 16384;

  /// PEM files, read again when they change. Without them the server speaks plain HTTP.
  std::filesystem::path tls_cert{}, tls_key{};
  /// Without one, every caller is anonymous.
  std::shared_ptr<identity::Authenticator> authenticator{};
  /// Told of each request that is turned away for its credential, or for the lack of one. `reason` holds
  /// nothing that the client wrote; `peer` is its address. Beyond 100 a minute it is told only their number.
  /// It is called on an I/O thread and must not block.
  std::function<void(std::string_view reason, std::string_view peer)> on_refused{};
  /// The first that fits a request answers it.
  std::vector<Route> routes{};
};

}  // namespace sluice::http
