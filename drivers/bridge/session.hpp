#pragma once

#include "bridge/link.hpp"

namespace sluice::bridge {

/// How one engine is used safely and exactly through a Link. The functions are those of driver.h.
class Session {
 public:
  explicit Session(Link& link) : link_(link) {}
  virtual ~Session() = default;

  virtual void describe(sluice_session& session) = 0;
  /// These two set `columns_`.
  virtual void execute(const sluice_request& request) = 0;
  virtual void lookup(const sluice_lookup& lookup) = 0;
  virtual void read(Cells& rows) { link_.read(rows); }
  virtual void finish() { link_.close(); }
  virtual const std::string& column_type(std::size_t column) { return columns_.at(column).type; }
  virtual std::vector<std::string> notices() const { return link_.warnings(); }
  virtual void reset() = 0;
  virtual void ping() { rows_of(link_, "SELECT 1"); }
  virtual void cancel() { link_.cancel(); }
  virtual void begin() = 0;
  virtual void commit() { rows_of(link_, "COMMIT"); }
  virtual std::int64_t rows_changed() const { return link_.rows_changed(); }

  /// Gives a library's error its kind, and leaves of its message what the engine said.
  virtual void interpret(sdk::Failure& failure) const = 0;

  const std::vector<Column>& columns() const { return columns_; }

 protected:
  Link& link_;
  std::vector<Column> columns_;
};

std::unique_ptr<Session> postgres_session(Link& link, std::uint32_t statement_limit_ms);
std::unique_ptr<Session> mysql_session(Link& link, std::uint32_t statement_limit_ms);
std::unique_ptr<Session> sqlite_session(Link& link, std::uint32_t statement_limit_ms);
std::unique_ptr<Session> standard_session(Link& link, std::uint32_t statement_limit_ms);

}  // namespace sluice::bridge
