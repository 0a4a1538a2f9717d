#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "sql/dialect.hpp"

namespace sluice::state {

using Moment = std::chrono::sys_time<std::chrono::microseconds>;

inline Moment now() {
  return std::chrono::floor<Moment::duration>(std::chrono::system_clock::now());
}

/// One call, as the audit trail keeps it. Texts go in whole and as they came: the trail takes passwords out,
/// and cuts what is too long. What does not apply stays empty.
struct Entry {
  Moment time{};  ///< When the call came.
  std::chrono::microseconds duration{};
  std::string caller{};
  std::string tool{};
  std::string source{};

  /// Several statements are joined by ";\n".
  std::string sql{};
  /// How the source reads `sql`, or its driver's default. Without a dialect, more may be taken for a
  /// password.
  sql::Syntax syntax{};

  /// "ok", or the name of an ErrorCode.
  std::string outcome = "ok";
  std::string error{};
  /// Returned, or changed.
  std::optional<std::uint64_t> rows{};

  /// Of a statement in a mapper. The path starts at the workspace's root.
  std::string file{};
  std::uint32_t line = 0;
  std::string statement_id{};

  /// Of a write. `parameters` is a JSON array, with the values of all its statements in order.
  std::string parameters{};
  std::string rollback_plan{};
  std::string approval_id{};

  /// Set by Trail::record_durably.
  std::optional<std::int64_t> row_id{};
};

}  // namespace sluice::state
