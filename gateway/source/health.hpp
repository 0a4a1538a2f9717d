#pragma once

#include <memory>
#include <optional>

#include "source/connection.hpp"

namespace sluice::source {

/// What was last seen of a source.
struct Health {
  /// That of the newest connection; null if there has never been one.
  std::shared_ptr<const Session> session;
  /// Why it cannot be reached, as a clause.
  std::optional<Error> fault;

  bool is_up() const { return session && !fault; }
  const char* status() const { return fault ? "unreachable" : session ? "ok" : "connecting"; }
};

}  // namespace sluice::source
