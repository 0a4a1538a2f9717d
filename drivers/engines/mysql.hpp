#pragma once

#include <sluice/driver.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

// MySQL and MariaDB, whatever client library reaches them.
namespace sluice::mysql {

/// A string constant that means the same under every sql_mode and cannot end early.
std::string literal(std::string_view text);

/// The query that answers `lookup`. A database is a schema.
std::string catalog_query(const sluice_lookup& lookup);

/// The statements that run a request with parameters; the last gives the result. They bind through variables,
/// because the binary protocol sends numbers and times in binary, and a library's text for them is not the
/// server's.
std::vector<std::string> bound(const sluice_request& request);

/// What a session is like, and how to make it safe.
class Profile {
 public:
  /// Tells one server from another.
  static const char* const identity_query;

  static std::string query(bool is_mariadb);

  /// `facts` is the row that `query` returns, with NULL as the empty string. An empty `time_zone` is the
  /// server's.
  Profile(std::vector<std::string> facts, std::uint32_t statement_limit_ms, std::string_view time_zone = {});

  /// Its texts last as long as this.
  void describe(sluice_session& session) const;

  /// The SET that makes a session read-only and keeps `describe` true. A reset undoes it.
  const std::string& arming() const { return arming_; }

  /// To start the notices of every result: a way in which the session differs from the server's default.
  std::string_view standing_notice() const;

  /// What `identity_query` gives on this server. Behind a load balancer a second connection may reach
  /// another, where KILL would hit someone else's statement.
  const std::string& identity() const;

 private:
  std::vector<std::string> facts_;
  bool is_mariadb_;
  std::uint32_t version_number_ = 0;
  std::uint32_t flags_ = SLUICE_HAS_SCHEMAS | SLUICE_BACKSLASH_ESCAPES;
  std::string arming_;
};

/// The statements that start a transaction which may write, in an armed session.
inline constexpr const char* begin_writing[] = {"ROLLBACK", "SET SESSION TRANSACTION READ WRITE",
                                                "START TRANSACTION"};

/// The last statement's warnings, as notices. `ask` runs a query and returns its rows, or throws
/// sdk::Failure.
std::string warnings(const std::function<std::vector<std::vector<std::string>>(const std::string&)>& ask);

/// SLUICE_ERROR_... for a server's or a client library's error.
std::int32_t error_kind(unsigned code, std::string_view sqlstate);

}  // namespace sluice::mysql
