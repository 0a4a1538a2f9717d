#include "state/schema.hpp"

#include <fmt/core.h>

namespace sluice::state {
namespace {

struct Migration {
  std::string_view everywhere;
  std::string_view on_postgres;
};

// The first makes version 1. One that has been released never changes, and a later one only adds, so that
// replicas of the version before it go on working during a rolling restart. Every name starts as
// is_state_table expects. A time is in microseconds since 1970, UTC. What does not apply is NULL.
constexpr std::array<Migration, 1> migrations = {{{
    .everywhere = R"(
CREATE TABLE sluice_state_migrations (
  version BIGINT PRIMARY KEY,
  applied_us BIGINT NOT NULL
);
CREATE TABLE sluice_state_audit (
  id {serial_key},
  time_us BIGINT NOT NULL,
  caller TEXT,
  tool TEXT,
  source TEXT,
  file TEXT,
  sql TEXT,
  outcome TEXT,
  duration_us BIGINT NOT NULL,
  row_count BIGINT,
  line BIGINT,
  statement_id TEXT,
  error TEXT,
  approval_id TEXT,
  parameters TEXT,
  rollback_plan TEXT,
  whole_sql TEXT
);
CREATE INDEX sluice_state_audit_time ON sluice_state_audit (time_us);
CREATE TABLE sluice_state_approvals (
  id TEXT PRIMARY KEY,
  status TEXT NOT NULL,
  write_digest TEXT NOT NULL,
  source_digest TEXT NOT NULL,
  requested_us BIGINT NOT NULL,
  expires_us BIGINT NOT NULL,
  decided_us BIGINT,
  used_us BIGINT,
  decided_by TEXT,
  caller TEXT,
  source TEXT,
  tool TEXT,
  reason TEXT,
  row_count BIGINT,
  sql TEXT,
  parameters TEXT,
  preview TEXT,
  rollback_plan TEXT
);
CREATE INDEX sluice_state_approvals_expiry ON sluice_state_approvals (expires_us);
CREATE TABLE sluice_state_values (
  name TEXT PRIMARY KEY,
  expires_us BIGINT,
  value TEXT
);)",
    // Statistics hold samples of the values, and a source on the same database could read those.
    .on_postgres = R"(
ALTER TABLE sluice_state_audit
  ALTER caller SET STATISTICS 0, ALTER source SET STATISTICS 0, ALTER file SET STATISTICS 0,
  ALTER sql SET STATISTICS 0, ALTER statement_id SET STATISTICS 0, ALTER error SET STATISTICS 0,
  ALTER approval_id SET STATISTICS 0, ALTER parameters SET STATISTICS 0,
  ALTER rollback_plan SET STATISTICS 0, ALTER whole_sql SET STATISTICS 0;
ALTER TABLE sluice_state_approvals
  ALTER id SET STATISTICS 0, ALTER write_digest SET STATISTICS 0, ALTER decided_by SET STATISTICS 0,
  ALTER caller SET STATISTICS 0, ALTER source SET STATISTICS 0, ALTER reason SET STATISTICS 0,
  ALTER sql SET STATISTICS 0, ALTER parameters SET STATISTICS 0, ALTER preview SET STATISTICS 0,
  ALTER rollback_plan SET STATISTICS 0;
ALTER TABLE sluice_state_values ALTER name SET STATISTICS 0, ALTER value SET STATISTICS 0;)",
}}};

}  // namespace

void migrate(Queries& queries, const Engine& engine) {
  queries.script(engine.lock_schema);
  if (const std::string why = engine.objection.empty() ? "" : queries.text(engine.objection); !why.empty()) {
    throw Error(ErrorCode::query_failed, why);
  }
  const bool is_new = queries.rows(engine.find_migrations).empty();
  std::int64_t version =
      is_new ? 0 : number_in(queries.text("SELECT max(version) FROM sluice_state_migrations"));
  if (version > std::ssize(migrations)) {
    throw Error(ErrorCode::query_failed,
                fmt::format("its schema has version {}, and this Sluice knows only up to {}. Use a newer "
                            "Sluice, or another state_dir or state_url",
                            version, migrations.size()));
  }
  while (version < std::ssize(migrations)) {
    const Migration& migration = migrations.at(static_cast<std::size_t>(version++));
    queries.script(
        fmt::format(fmt::runtime(migration.everywhere), fmt::arg("serial_key", engine.serial_key)));
    if (&engine == &postgres_engine) queries.script(migration.on_postgres);
    queries.change("INSERT INTO sluice_state_migrations VALUES (?, ?)", {version, now()});
  }
}

}  // namespace sluice::state
