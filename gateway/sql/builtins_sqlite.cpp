#include "sql/builtin_lists.hpp"
#include "sql/reports.hpp"

namespace sluice::sql {
namespace {

constexpr std::string_view sqlite_raw_tables =
    "sqlite_dbdata sqlite_dbpage sqlite_dbptr sqlite_memstat sqlite_stmt";
constexpr std::string_view sqlite_file_tables = "fsdir zipfile";
constexpr std::string_view sqlite_acting_pragmas =
    "pragma_incremental_vacuum pragma_optimize pragma_shrink_memory pragma_wal_checkpoint";
constexpr std::string_view sqlite_table_functions =
    "dbstat generate_series json_each json_tree jsonb_each jsonb_tree";

// SQLite has no stored functions, so a name that this version lacks is only an error.
constexpr FunctionGroup sqlite_functions[] = {
    {.harm = "loads code into the process", .names = "fts3_tokenizer load_extension"},
    {.harm = "reads or writes the server's files", .names = "edit readfile sqlite_log writefile"},
    {.harm = "reads or writes the server's files", .names = sqlite_file_tables},
    {.harm = "reads raw storage, past every limit on tables", .names = sqlite_raw_tables},
    {.harm = "does maintenance on the database", .names = sqlite_acting_pragmas},
    {.harm = "rewrites a full-text index", .names = "optimize"},
    {.harm = "reads tables that the statement does not name", .names = "rtreecheck"},
    {.harm = "runs SQL that is given in a string", .names = "eval sha3_query"},
    {.names = sqlite_table_functions},
    {.names = "abs acos acosh asin asinh atan atan2 atanh avg bm25 ceil ceiling changes char coalesce cos "
              "cosh count cume_dist current_date current_time current_timestamp date datetime degrees "
              "dense_rank exp first_value floor format fts5 fts5_source_id glob group_concat hex highlight "
              "ifnull iif instr json json_array json_array_length json_extract json_group_array "
              "json_group_object json_insert json_object json_patch json_quote json_remove json_replace "
              "json_set json_type json_valid julianday lag last_insert_rowid last_value lead length like "
              "likelihood likely ln log log10 log2 lower ltrim match matchinfo max min mod nth_value ntile "
              "nullif offsets percent_rank pi pow power printf quote radians random randomblob rank replace "
              "round row_number rtreedepth rtreenode rtrim sign sin sinh snippet soundex "
              "sqlite_compileoption_get sqlite_compileoption_used sqlite_source_id sqlite_version sqrt "
              "strftime substr substring subtype sum tan tanh time total total_changes trim trunc typeof "
              "unicode unixepoch unlikely upper zeroblob"},
    // Of later versions, or of some builds.
    {.names = "concat concat_ws fts5_get_locale fts5_insttoken fts5_locale if json_error_position "
              "json_pretty jsonb jsonb_array jsonb_extract jsonb_group_array jsonb_group_object "
              "jsonb_insert jsonb_object jsonb_patch jsonb_remove jsonb_replace jsonb_set median "
              "octet_length percentile percentile_cont percentile_disc regexp sqlite_offset string_agg "
              "timediff unhex unistr unistr_quote"},
};

}  // namespace

const Builtins& sqlite_builtins() {
  static const Builtins builtins({sqlite_functions}, {});
  return builtins;
}

bool is_sqlite_table_function(std::string_view name, bool has_arguments) {
  if (pragma_function_kind(name) != PragmaKind::unlisted || name == "dbstat") return true;
  if (lists_word(sqlite_raw_tables, name) || lists_word(sqlite_acting_pragmas, name)) return true;
  return has_arguments && (lists_word(sqlite_table_functions, name) || lists_word(sqlite_file_tables, name));
}

}  // namespace sluice::sql
