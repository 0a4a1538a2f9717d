#include "sql/reports.hpp"

#include "base/text.hpp"
#include "sql/builtin_lists.hpp"

namespace sluice::sql {

PragmaKind pragma_kind(std::string_view name) {
  if (lists_word("foreign_key_list index_list table_info table_xinfo", name)) return PragmaKind::table;
  if (lists_word("foreign_key_check index_info index_xinfo integrity_check quick_check table_list", name)) {
    return PragmaKind::listing;
  }
  constexpr std::string_view settings =
      "analysis_limit application_id auto_vacuum automatic_index busy_timeout cache_size cache_spill "
      "cell_size_check checkpoint_fullfsync collation_list compile_options count_changes data_version "
      "database_list default_cache_size defer_foreign_keys empty_result_callbacks encoding foreign_keys "
      "freelist_count full_column_names fullfsync function_list hard_heap_limit ignore_check_constraints "
      "journal_mode journal_size_limit legacy_alter_table locking_mode max_page_count mmap_size module_list "
      "page_count page_size pragma_list query_only read_uncommitted recursive_triggers "
      "reverse_unordered_selects schema_version secure_delete short_column_names soft_heap_limit synchronous "
      "temp_store temp_store_directory threads trusted_schema user_version wal_autocheckpoint "
      "writable_schema";
  return lists_word(settings, name) ? PragmaKind::setting : PragmaKind::unlisted;
}

PragmaKind pragma_function_kind(std::string_view name) {
  constexpr std::string_view prefix = "pragma_";
  return name.starts_with(prefix) ? pragma_kind(name.substr(prefix.size())) : PragmaKind::unlisted;
}

bool shows_credentials(const Grammar& grammar, std::span<const Token> subject) {
  const auto is = [subject](std::size_t i, std::string_view word) {
    return i < subject.size() && equal_ignoring_case(subject[i].value, word);
  };
  if (!grammar.describes_tables) return is(0, "primary_conninfo");
  if (is(0, "create")) return is(1, "user") || is(1, "server");
  if (is(0, "binlog") || is(0, "relaylog")) return !is(1, "status");
  return is(0, "grants") && grammar.grants_show_passwords;
}

}  // namespace sluice::sql
