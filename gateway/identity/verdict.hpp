#pragma once

#include <memory>
#include <string_view>

#include "base/caller.hpp"

namespace sluice::identity {

/// What comes of a request's credential.
struct Verdict {
  enum class Kind {
    accepted,
    missing,  ///< There is none, and one is needed.
    invalid,
    insufficient_scope,
    unavailable,  ///< It cannot be judged, since the issuer's keys cannot be had.
    pending,      ///< It cannot be judged until the keys that are being fetched have come.
  };

  Kind kind = Kind::invalid;
  /// Why it is not accepted. It is a literal, so it holds nothing that the client wrote.
  std::string_view reason{};
  std::shared_ptr<const Caller> caller{};  ///< If it is accepted.

  static Verdict accept(std::shared_ptr<const Caller> caller) {
    return {Kind::accepted, {}, std::move(caller)};
  }
  static Verdict invalid(std::string_view reason) { return {Kind::invalid, reason}; }
};

}  // namespace sluice::identity
