#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "source/connection.hpp"

namespace sluice::source {

class Lease;
class Leash;

/// A result that is being read. A lease has one at a time.
class Rows {
 public:
  const std::vector<std::string>& names() const { return names_; }

  /// Moves to the next row; false at the end.
  bool next();

  /// Valid until `next` or `close`.
  std::span<const Cell> row() const { return {row_, names_.size()}; }

  /// Ends the result. If rows remain, the statement is stopped in the server.
  void close();

  /// These two come after `close`, in this order.
  std::string notices() const;
  std::vector<std::string> types() const;

  /// Straight after `close`: how many rows a write inserted, matched for update or deleted, if that is known.
  std::optional<std::uint64_t> changed() const;

 private:
  friend class Lease;

  Rows(Lease& lease, std::vector<std::string> names) : lease_(lease), names_(std::move(names)) {}

  Lease& lease_;
  std::vector<std::string> names_;
  const Cell* row_ = nullptr;
  std::size_t rest_of_batch_ = 0;
  bool ended_ = false;
};

/// One caller's turn on a connection. Its members throw DatabaseError.
class Lease {
 public:
  Lease(Connection& connection, Leash& leash, const std::atomic<bool>& stopped)
      : connection_(connection), leash_(leash), stopped_(stopped) {}

  const Session& session() const { return *connection_.session(); }

  Rows query(std::string_view sql, std::span<const Cell> parameters = {},
             std::uint64_t rows_wanted = UINT64_MAX);

  /// Asks the catalog; `subject` is one of SLUICE_LOOKUP_...
  Rows lookup(std::int32_t subject, std::string_view schema = {}, std::span<const std::string> names = {});

  void ping();

  /// Starts a transaction in which statements may write. What is not committed is rolled back when the lease
  /// ends. After `commit`, or a statement that failed, only `rollback` may follow.
  void begin();
  void commit();

  /// Ends the transaction and resets the session, so that the lease can be used anew.
  void rollback();

  bool is_broken() const { return connection_.broken(); }

  /// Ends a result that was left open.
  void close_result();

  /// Whether the server has answered anything in this turn.
  bool answered() const { return answered_; }

  /// Whether a row was so large that the client library's buffers, which never shrink, are worth giving back.
  bool bloated() const { return bloated_; }

 private:
  friend class Rows;

  void require_running() const;
  Rows open(std::vector<std::string> names);

  Connection& connection_;
  Leash& leash_;
  const std::atomic<bool>& stopped_;
  bool result_open_ = false;
  bool answered_ = false;
  bool bloated_ = false;
};

}  // namespace sluice::source
