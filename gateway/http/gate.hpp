#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <optional>
#include <string_view>

#include "http/message.hpp"
#include "http/options.hpp"
#include "identity/verdict.hpp"

namespace sluice::http {

/// The HTTP side of credentials: the challenges of RFC 6750 and the metadata of RFC 9728. Safe from any
/// thread.
class Gate {
 public:
  explicit Gate(const Options& options) : options_(options) {}

  identity::Verdict check(std::string_view authorization, bool may_wait) const;

  /// The response to a verdict that is neither accepted nor pending, which is also reported. `origin` is
  /// where the client reached the server.
  Response refuse(const identity::Verdict& verdict, std::string_view origin, std::string_view peer);

  /// The JSON that tells where to get a token, if it is served at `path`.
  std::optional<std::string> metadata(std::string_view path, std::string_view origin) const;

  /// Reports how many refusals were only counted, if their minute is over by `now`.
  void tick(std::chrono::steady_clock::time_point now);

 private:
  void report(std::string_view reason, std::string_view peer);

  const Options& options_;
  std::mutex mutex_;
  std::size_t refused_ = 0;  ///< Since `first_refused_`.
  std::chrono::steady_clock::time_point first_refused_;
};

}  // namespace sluice::http
