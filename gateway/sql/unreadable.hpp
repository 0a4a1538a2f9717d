#pragma once

#include <string>
#include <utility>

#include "base/error.hpp"
#include "sql/token.hpp"

namespace sluice::sql {

/// The Error for text that cannot be read with certainty, with the parts of its message.
struct Unreadable : Error {
  Unreadable(const std::string& message, Span at, std::string what_is_wrong)
      : Error(ErrorCode::sql_blocked, message), place(at), problem(std::move(what_is_wrong)) {}

  Span place;
  std::string problem;  ///< Such as "this ( is never closed".
};

}  // namespace sluice::sql
