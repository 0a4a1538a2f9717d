#pragma once

#include <sluice/driver.h>

#include <cstdint>
#include <string>
#include <vector>

// PostgreSQL, whatever client library reaches it.
namespace sluice::postgres {

/// The query that answers `lookup`.
std::string catalog_query(const sluice_lookup& lookup);

/// What a session is like, and what its transactions need.
class Profile {
 public:
  static const char* const query;

  /// `facts` is the row that `query` returns, with NULL as the empty string.
  Profile(std::vector<std::string> facts, std::uint32_t statement_limit_ms);

  /// Its texts last as long as this.
  void describe(sluice_session& session) const;

  /// To be run after each BEGIN. They are local to the transaction, so they suit PgBouncer.
  const std::vector<std::string>& settings() const { return settings_; }

  /// To be run after those if the statement holds a backslash: a reload of the server's settings could
  /// otherwise change where its strings end.
  const char* backslash_setting() const;

 private:
  std::vector<std::string> facts_;
  std::vector<std::string> settings_;
};

}  // namespace sluice::postgres
