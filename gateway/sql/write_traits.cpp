#include "sql/write_traits.hpp"

#include <algorithm>
#include <array>

namespace sluice::sql {
namespace {

constexpr WriteTraits mysql_writes(std::string_view dialect, std::uint32_t returning_since) {
  return {.dialect = dialect,
          .returning_since = returning_since,
          .counts_replaced_rows_twice = true,
          .generated_key = "LAST_INSERT_ID()",
          .default_row = "() VALUES ()",
          .bytes_from_hex = "UNHEX(?)"};
}

constexpr std::array all_write_traits{
    WriteTraits{.dialect = "postgres",
                .undoes_schema_changes = true,
                .undoes_every_table = true,
                .returning_since = 0,
                .update_returning_since = 0,
                .returning_sees_joins = true,
                .check_deferred = "SET CONSTRAINTS ALL IMMEDIATE",
                .hurry = "SELECT pg_catalog.set_config('lock_timeout', '100ms', true), "
                         "pg_catalog.set_config('statement_timeout', '1s', true)",
                .rows_changed_so_far = "SELECT pg_catalog.sum(n_tup_ins + n_tup_upd + n_tup_del) FROM "
                                       "pg_catalog.pg_stat_xact_user_tables WHERE "
                                       "pg_catalog.current_setting('track_counts') = 'on'",
                .bytes_from_hex = "pg_catalog.decode(?, 'hex')"},
    mysql_writes("mysql", WriteTraits::never),
    mysql_writes("mariadb", 100500),
    WriteTraits{.dialect = "sqlite",
                .undoes_schema_changes = true,
                .undoes_every_table = true,
                .returning_since = 3035000,
                .update_returning_since = 3035000,
                .returning_precedes_order = true,
                .views_hide_counts = true,
                .has_one_integer_type = true,
                .is_last_row = "_rowid_ = last_insert_rowid()"},
    WriteTraits{.dialect = "duckdb",
                .undoes_schema_changes = true,
                .undoes_every_table = true,
                .returning_since = 0,
                .update_returning_since = 0,
                .bytes_from_hex = "unhex(?)"},
    WriteTraits{.dialect = "standard", .has_limit = false},
};

}  // namespace

const WriteTraits& write_traits(const Syntax& syntax) {
  return *std::ranges::find(all_write_traits, syntax.dialect->name, &WriteTraits::dialect);
}

bool has_returning(const Syntax& syntax, StatementKind kind) {
  const WriteTraits& traits = write_traits(syntax);
  if (kind == StatementKind::update) return syntax.server_version >= traits.update_returning_since;
  return (kind == StatementKind::insert || kind == StatementKind::delete_) &&
         syntax.server_version >= traits.returning_since;
}

}  // namespace sluice::sql
