#include "sql/builtin_lists.hpp"

namespace sluice::sql {
namespace {

constexpr std::string_view duckdb_generators =
    "duckdb_keywords generate_series icu_calendar_names json_each json_tree pg_timezone_names "
    "pragma_collations "
    "pragma_platform pragma_version range repeat repeat_row test_all_types unnest";

// The catalog vouches for all that is built in and not volatile. Every table function counts as volatile.
constexpr FunctionGroup duckdb_functions[] = {
    {.harm = "runs SQL or reads a table that is given in a string",
     .names = "json_execute_serialized_sql json_serialize_plan query query_table sql_auto_complete"},
    {.harm = "shows definitions, past every limit on tables", .names = "pg_get_constraintdef pg_get_viewdef"},
    {.harm = "advances a sequence", .names = "nextval"},
    {.harm = "changes the session", .names = "setseed"},
    {.harm = "does maintenance on the database", .names = "checkpoint force_checkpoint"},
    {.harm = "reads the process's environment or memory", .names = "arrow_scan arrow_scan_dumb getenv"},
    {.harm = "changes logging or shows other callers' statements",
     .names = "disable_logging disable_profiling duckdb_log_contexts duckdb_logs duckdb_logs_parsed "
              "enable_logging "
              "enable_profiling truncate_duckdb_logs write_log"},
    {.harm = "shows stored credentials", .names = "duckdb_secrets which_secret"},
    {.names = duckdb_generators},
    {.names = "current_connection_id current_query current_query_id current_transaction_id currval error "
              "gen_random_uuid random stats uuid uuidv4 uuidv7"},
    // The driver decides which files these reach.
    {.names =
         "glob parquet_bloom_probe parquet_file_metadata parquet_kv_metadata parquet_metadata parquet_scan "
         "parquet_schema read_blob read_csv read_csv_auto read_json read_json_auto read_json_objects "
         "read_json_objects_auto read_ndjson read_ndjson_auto read_ndjson_objects read_parquet read_text "
         "sniff_csv"},
    {.names =
         "duckdb_columns duckdb_constraints duckdb_databases duckdb_dependencies "
         "duckdb_functions duckdb_indexes duckdb_memory duckdb_optimizers duckdb_schemas duckdb_sequences "
         "duckdb_settings duckdb_table_sample duckdb_tables duckdb_types duckdb_variables duckdb_views "
         "histogram "
         "histogram_values pragma_database_size pragma_metadata_info pragma_show pragma_storage_info "
         "pragma_table_info summary"},
};

}  // namespace

const Builtins& duckdb_builtins() {
  static const Builtins builtins({duckdb_functions}, {});
  return builtins;
}

bool is_duckdb_generator(std::string_view name) {
  return lists_word(duckdb_generators, name);
}

}  // namespace sluice::sql
