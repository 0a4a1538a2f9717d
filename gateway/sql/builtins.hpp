#pragma once

#include <cstdint>
#include <string_view>

#include "sql/statement.hpp"

// What is known of an engine's functions and system tables without asking its catalog.
namespace sluice::sql {

struct FunctionVerdict {
  enum class Kind : std::uint8_t {
    /// Refused in any schema.
    harmful,
    /// Where the catalog lists built-ins: harmless although volatile, provided that the catalog shows it to
    /// be a built-in or an extension's. Elsewhere: the call reaches a harmless built-in of this server.
    harmless,
    unlisted,
  };

  Kind kind = Kind::unlisted;
  /// Of a harmful one. It completes "f() ...", as in "reads or writes the server's files".
  std::string_view reason;
};

FunctionVerdict judge_call(const Syntax& syntax, const Call& call);

/// Whether it calls a function that shows what PostgreSQL keeps outside users' tables, as a system view does.
bool calls_system_report(const Statement& statement);

/// Whether it can read any of PostgreSQL's settings, as opposed to the one that SHOW names.
bool shows_settings(const Statement& statement);

/// Whether the table holds passwords, their hashes, or text in which they appear. An empty `schema` stands
/// for a bare name, which PostgreSQL looks up in pg_catalog first; for MySQL, give the current database.
bool holds_credentials(const Dialect& dialect, std::string_view schema, std::string_view table);

}  // namespace sluice::sql
