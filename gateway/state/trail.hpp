#pragma once

#include <memory>

#include "config/settings.hpp"
#include "state/entry.hpp"

namespace sluice::state {

class Database;

/// Gives each entry a line in the log and a row in the state database. Safe from any thread.
class Trail {
 public:
  Trail(Database& database, const config::AuditSettings& settings);
  Trail(const Trail&) = delete;
  Trail& operator=(const Trail&) = delete;

  /// Writes what is left.
  ~Trail();

  void update(const config::AuditSettings& settings);

  /// Once for each call, before its reply is sent. It never waits: line and row follow within about 100 ms.
  void record(Entry&& entry);

  /// For a write, before it commits: returns when the row is on disk, or throws an Error that says that the
  /// write must not happen. The row's outcome is "committing" until `record` is given the same entry, which
  /// completes that row and logs the line.
  void record_durably(Entry& entry);

  /// Waits until all that has been recorded is stored. False if the database does not take it.
  bool flush();

 private:
  class Writer;

  std::unique_ptr<Writer> writer_;
};

}  // namespace sluice::state
