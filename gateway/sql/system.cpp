#include "sql/system.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "sql/builtin_lists.hpp"
#include "sql/grammar.hpp"
#include "sql/write_guard.hpp"

namespace sluice::sql {
namespace {

/// Patterns with spaces between.
struct Informants {
  std::string_view dialects;
  std::string_view tables;  ///< Besides those of `is_system_name`.
  std::string_view reports;
  std::string_view plain_errors{};
};

constexpr Informants informants[] = {
    {"postgres", "",
     "_pg_* aclexplode array_in bt_* col_description currval domain_in enum_in fmgr_* format_type "
     "gin_index_check "
     "has_*_privilege lastval lo_get obj_description pg_* pgrowlocks pgstat* record_in regclass* "
     "regcollation* "
     "regnamespace* regoper regoperator* regoperin regoperout regproc* regrole* regtype* row_security_active "
     "satisfies_hash_partition shobj_description st_estimated*extent to_reg* verify_heapam _postgis_* _reg*"},
    {"mariadb mysql", "", "lastval", "1205"},
    {"sqlite", "dbstat pragma_* sqlite_*", "dbstat pragma_* sqlite_offset", "0 5 6 8 13"},
    {"duckdb", "pragma_*", "currval duckdb_* get_block_size pg_get_* pragma_* stats"},
    {"standard", "mon$* rdb$* sec$*", ""},
};

/// They match a pattern above, and look at nothing but their arguments.
constexpr std::string_view innocent_reports =
    "pg_backend_pid pg_catalog pg_client_encoding pg_collation_for pg_column_size pg_lsn pg_size_bytes "
    "pg_size_pretty pg_sleep pg_sleep_for pg_sleep_until pg_typeof";

const Informants& informants_of(const Syntax& syntax) {
  return *std::find_if(std::begin(informants), std::end(informants) - 1, [&](const Informants& names) {
    return lists_word(names.dialects, syntax.dialect->name);
  });
}

}  // namespace

bool matches_one_of(std::string_view patterns, std::string_view name) {
  bool found = false;
  for_each_word(patterns, [&](std::string_view pattern) {
    found |= !name.empty() && pattern[0] == to_lower(name[0]) && matches(pattern, name);
  });
  return found;
}

bool is_system_table(const Syntax& syntax, std::string_view schema, std::string_view table) {
  return is_system_name(*syntax.dialect, schema, table) ||
         matches_one_of(informants_of(syntax).tables, table);
}

bool tells_of_objects(const Syntax& syntax, std::string_view name) {
  return matches_one_of(informants_of(syntax).reports, name) && !lists_word(innocent_reports, name);
}

bool quotes_no_row(const Syntax& syntax, std::string_view vendor_code) {
  return lists_word(informants_of(syntax).plain_errors, vendor_code);
}

bool shows_others_values(std::string_view schema, std::string_view name) {
  return schema == "pg_toast" ||
         matches_one_of(
             "dbstat pg_stat_activity pg_stat_get_activity pg_stat_get_backend_activity pg_stat_statements "
             "pg_statistic* pg_stats pg_stats_ext* pg_toast* sqlite_stat3 sqlite_stat4",
             name);
}

bool is_builtin_type(std::string_view name) {
  return lists_word(
      "bit box character circle date inet interval json line money name path point polygon real text time "
      "timestamp uuid xml",
      name);
}

bool has_key_alias(const Syntax& syntax) {
  return !syntax.dialect->grammar.field_calls;
}

}  // namespace sluice::sql
