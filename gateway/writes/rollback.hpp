#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "access/read.hpp"

namespace sluice::writes {

struct RollbackScript;

/// The SQL that undoes one write, made from the rows as they are just before it. It is either exact, or says
/// first why it is not and gives a query that backs the rows up. It is never cut: its limits are the source's
/// `max_rows` and `max_bytes`.
class Rollback {
 public:
  /// Reads through `access::Read`, so no result may be open on the lease. What the guard or the policy
  /// refuses to read is not sent and makes the plan incomplete, as does any statement other than INSERT,
  /// UPDATE and DELETE. Throws Error if the table or one of `key_columns` is unknown, or if the database
  /// fails a read; after that a transaction is of no more use.
  Rollback(const access::View& view, const sql::Statement& write,
           std::span<const access::Parameter> parameters, std::span<const std::string> key_columns = {});
  Rollback(Rollback&&) noexcept;
  Rollback& operator=(Rollback&&) noexcept;
  ~Rollback();

  /// If the plan of an INSERT lacks only keys that the database will choose: expressions for a RETURNING
  /// clause. Otherwise none.
  const std::vector<std::string>& returning() const;

  /// Their values, for each inserted row in turn.
  void add_returned(std::span<const source::Cell> key);

  /// After the write has run. If it changed another number of rows than were read or returned, as when
  /// someone else wrote in between, the plan is incomplete.
  void confirm(std::optional<std::uint64_t> rows_changed);

  bool complete() const;

  /// What the guard or the policy said to a read, if that is why the plan is incomplete.
  const std::optional<Error>& refusal() const;

  /// Runs as it is in the engine's own client. Notes are comments.
  std::string text() const;

 private:
  std::unique_ptr<RollbackScript> script_;
};

}  // namespace sluice::writes
