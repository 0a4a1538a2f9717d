#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "access/view.hpp"
#include "base/json_text.hpp"
#include "writes/change.hpp"

namespace sluice::writes {

/// What one statement did.
struct Effect {
  /// Nothing if it is not known, and for most changes of schema.
  std::optional<std::uint64_t> rows{};
  /// CSV: the rows that it returned, a sample of those that it touched, or the record. It may be empty.
  JsonText csv{};
  std::vector<std::string> notes{};
  std::string rollback_plan{};
  /// Whether that plan undoes all of it. A read needs none.
  bool is_undone = false;
};

/// What to learn beside what the engine reports.
struct Extras {
  bool counts = true;  ///< By reading, where there is no other way.
  bool rollback_plan = false;
  bool sample = false;
  const Record* record = nullptr;

  /// What is left of the reply's limits.
  std::size_t bytes = 0;
};

/// The database failed something that was sent only for the Extras, so the write may succeed without them.
struct ExtrasFailed : Error {
  explicit ExtrasFailed(const Error& cause) : Error(cause) {}
};

/// Checks the change against the caller's policy, and runs it in the lease's transaction. Throws Error.
///
/// A change that no rollback undoes has a `last_chance`, which gets the rollback plan just before the
/// statement is sent. Nothing is added to such a statement.
Effect apply(const access::View& view, const Change& change, const Extras& extras,
             const std::function<void(const std::string&)>& last_chance = {});

/// What the change would do, as far as reading can tell.
Effect foresee(const access::View& view, const Change& change, const Extras& extras);

}  // namespace sluice::writes
