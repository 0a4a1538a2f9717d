#include "sql/builtin_lists.hpp"

namespace sluice::sql {
namespace {

// A name that is not a built-in of the very server reaches a stored function, so each has its first version.
constexpr FunctionGroup mysql_family_functions[] = {
    {.harm = "reads or writes the server's files", .names = "load_file"},
    {.harm = "takes or releases a lock",
     .names = "get_lock release_all_locks release_lock service_get_read_locks service_get_write_locks "
              "service_release_locks"},
    {.harm = "changes the session's state when given an argument",
     .fewest_arguments = 1,
     .names = "last_insert_id"},
    {.harm = "runs a program on the server", .names = "sys_eval sys_exec"},
    {.names = "abs acos addtime aes_decrypt aes_encrypt ascii asin atan atan2 avg benchmark bin bit_count "
              "bit_length ceil ceiling char char_length character character_length charset coalesce "
              "coercibility collation compress concat concat_ws connection_id conv convert_tz cos cot crc32 "
              "database date date_format datediff day dayname dayofmonth dayofweek dayofyear degrees elt "
              "exp export_set extractvalue field find_in_set floor format found_rows from_base64 from_days "
              "from_unixtime greatest hex hour if ifnull inet6_aton inet6_ntoa inet_aton inet_ntoa insert "
              "instr is_free_lock is_ipv4 is_ipv4_compat is_ipv4_mapped is_ipv6 is_used_lock isnull "
              "last_day last_insert_id lcase least left length ln locate log log10 log2 lower lpad ltrim "
              "make_set makedate maketime master_pos_wait mbrcontains mbrdisjoint mbrequals mbrintersects "
              "mbroverlaps mbrtouches mbrwithin md5 microsecond minute mod month monthname name_const "
              "nullif oct octet_length ord period_add period_diff pi pow power quarter quote radians rand "
              "repeat replace reverse right round row_count rpad rtrim schema sec_to_time second sha sha1 "
              "sha2 sign sin sleep soundex space sql_tsi_day sql_tsi_hour sql_tsi_minute sql_tsi_month "
              "sql_tsi_second sql_tsi_year sqrt st_area st_asbinary st_astext st_aswkb st_aswkt st_buffer "
              "st_centroid st_contains st_convexhull st_crosses st_difference st_dimension st_disjoint "
              "st_distance st_endpoint st_envelope st_equals st_exteriorring st_geomcollfromtext "
              "st_geomcollfromwkb st_geometrycollectionfromtext st_geometrycollectionfromwkb "
              "st_geometryfromtext st_geometryfromwkb st_geometryn st_geometrytype st_geomfromtext "
              "st_geomfromwkb st_interiorringn st_intersection st_intersects st_isclosed st_isempty "
              "st_issimple st_length st_linefromtext st_linefromwkb st_linestringfromtext "
              "st_linestringfromwkb st_mlinefromtext st_mlinefromwkb st_mpointfromtext st_mpointfromwkb "
              "st_mpolyfromtext st_mpolyfromwkb st_multilinestringfromtext st_multilinestringfromwkb "
              "st_multipointfromtext st_multipointfromwkb st_multipolygonfromtext st_multipolygonfromwkb "
              "st_numgeometries st_numinteriorrings st_numpoints st_overlaps st_pointfromtext "
              "st_pointfromwkb st_pointn st_polyfromtext st_polyfromwkb st_polygonfromtext "
              "st_polygonfromwkb st_srid st_startpoint st_symdifference st_touches st_union st_within st_x "
              "st_y str_to_date strcmp substring_index subtime tan time time_format time_to_sec timediff "
              "timestamp to_base64 to_days to_seconds truncate ucase uncompress uncompressed_length unhex "
              "unix_timestamp updatexml upper user uuid uuid_short version week weekday weekofyear "
              "weight_string year yearweek"},
    {.tight = true,
     .names = "adddate bit_and bit_or bit_xor count curdate curtime date_add date_sub group_concat max mid "
              "min now session_user std stddev stddev_pop stddev_samp subdate substr substring sum "
              "system_user var_pop var_samp variance"},
};

constexpr FunctionGroup mysql_functions[] = {
    {.harm = "controls replication",
     .names = "asynchronous_connection_failover_add_managed asynchronous_connection_failover_add_source "
              "asynchronous_connection_failover_delete_managed "
              "asynchronous_connection_failover_delete_source asynchronous_connection_failover_reset "
              "group_replication_disable_member_action group_replication_enable_member_action "
              "group_replication_reset_member_actions group_replication_set_as_primary "
              "group_replication_set_communication_protocol group_replication_set_write_concurrency "
              "group_replication_switch_to_multi_primary_mode "
              "group_replication_switch_to_single_primary_mode"},
    {.harm = "reads or changes the server's keys",
     .names = "keyring_key_fetch keyring_key_generate keyring_key_remove keyring_key_store"},
    {.since = 50722,
     .names = "any_value geometrycollection gtid_subset gtid_subtract json_array json_array_append "
              "json_array_insert json_contains json_contains_path json_depth json_extract json_insert "
              "json_keys json_length json_merge json_merge_patch json_merge_preserve json_object "
              "json_pretty json_quote json_remove json_replace json_search json_set json_storage_size "
              "json_type json_unquote json_valid linestring mbrcoveredby mbrcovers multilinestring "
              "multipoint multipolygon point polygon random_bytes sql_tsi_quarter sql_tsi_week st_asgeojson "
              "st_buffer_strategy st_distance_sphere st_geohash st_geomcollfromtxt st_geomfromgeojson "
              "st_isvalid st_latfromgeohash st_longfromgeohash st_makeenvelope st_numinteriorring "
              "st_pointfromgeohash st_simplify st_validate validate_password_strength "
              "wait_for_executed_gtid_set"},
    {.since = 80012,
     .names = "bin_to_uuid cume_dist current_role dense_rank first_value geomcollection grouping "
              "icu_version is_uuid json_storage_free lag last_value lead nth_value ntile percent_rank rank "
              "regexp_instr regexp_like regexp_replace regexp_substr roles_graphml row_number st_latitude "
              "st_longitude st_swapxy statement_digest statement_digest_text uuid_to_bin"},
    {.since = 80021,
     .names = "format_bytes format_pico_time json_overlaps json_schema_valid json_schema_validation_report "
              "json_value ps_current_thread_id ps_thread_id st_transform"},
    {.since = 80024,
     .names = "st_frechetdistance st_hausdorffdistance st_lineinterpolatepoint st_lineinterpolatepoints "
              "st_pointatdistance"},
    {.since = 80026, .names = "source_pos_wait"},
    {.since = 90000, .names = "from_vector string_to_vector to_vector vector_dim vector_to_string"},
    {.tight = true, .names = "sysdate"},
    {.since = 50722, .tight = true, .names = "json_arrayagg json_objectagg"},
    {.since = 80024, .tight = true, .names = "st_collect"},
};

constexpr FunctionGroup mariadb_functions[] = {
    {.harm = "advances a sequence", .names = "nextval setval"},
    {.harm = "works on another connection, which is not read-only",
     .names = "spider_bg_direct_sql spider_copy_tables spider_direct_sql"},
    {.since = 100307,
     .names = "area asbinary astext aswkb aswkt binlog_gtid_pos boundary buffer centroid chr column_add "
              "column_check column_create column_delete column_exists column_get column_json column_list "
              "contains convexhull crosses current_role decode decode_histogram des_decrypt des_encrypt "
              "dimension disjoint encode encrypt endpoint envelope equals exteriorring geomcollfromtext "
              "geomcollfromwkb geometrycollectionfromtext geometrycollectionfromwkb geometryfromtext "
              "geometryfromwkb geometryn geometrytype geomfromtext geomfromwkb glength interiorringn "
              "intersects isclosed isempty isring issimple json_array json_array_append json_array_insert "
              "json_compact json_contains json_contains_path json_depth json_detailed json_exists "
              "json_extract json_insert json_keys json_length json_loose json_merge json_object json_query "
              "json_quote json_remove json_replace json_search json_set json_type json_unquote json_valid "
              "json_value last_value lastval lengthb linefromtext linefromwkb linestringfromtext "
              "linestringfromwkb master_gtid_wait mbrequal mlinefromtext mlinefromwkb mpointfromtext "
              "mpointfromwkb mpolyfromtext mpolyfromwkb multilinestringfromtext multilinestringfromwkb "
              "multipointfromtext multipointfromwkb multipolygonfromtext multipolygonfromwkb numgeometries "
              "numinteriorrings numpoints nvl nvl2 old_password overlaps password pointfromtext "
              "pointfromwkb pointn pointonsurface polyfromtext polyfromwkb polygonfromtext polygonfromwkb "
              "regexp_instr regexp_replace regexp_substr row_number srid st_asgeojson st_boundary "
              "st_geomfromgeojson st_isring st_pointonsurface st_relate startpoint sysdate touches value "
              "within x y"},
    {.since = 100601,
     .names = "add_months concat_operator_oracle decode_oracle json_merge_patch json_merge_preserve "
              "lpad_oracle ltrim_oracle replace_oracle rownum rpad_oracle rtrim_oracle st_distance_sphere "
              "substr_oracle sys_guid to_char wsrep_last_seen_gtid wsrep_last_written_gtid "
              "wsrep_sync_wait_upto_gtid"},
    {.since = 101100,
     .names = "crc32c json_equals json_normalize json_overlaps json_pretty natural_sort_key random_bytes "
              "sformat"},
    {.since = 110400,
     .names = "format_pico_time json_array_intersect json_key_value json_object_filter_keys "
              "json_object_to_array json_schema_valid kdf"},
    {.since = 110700, .names = "vec_distance_cosine vec_distance_euclidean vec_fromtext vec_totext"},
    {.since = 110800, .names = "format_bytes uuid_v4 uuid_v7 vec_distance"},
    {.since = 100307,
     .tight = true,
     .names = "cume_dist dense_rank first_value lag lead median nth_value ntile percent_rank "
              "percentile_cont percentile_disc rank trim_oracle"},
    {.since = 100500, .tight = true, .names = "json_arrayagg json_objectagg"},
    // With any other number of arguments these reach a stored function.
    {.fewest_arguments = 1,
     .names = "geometrycollection linestring multilinestring multipoint multipolygon polygon"},
    {.fewest_arguments = 2, .most_arguments = 2, .names = "point"},
};

constexpr CredentialTables mysql_credentials[] = {
    {"mysql",
     "general_log global_priv password_history password_reuse_check_history servers slave_master_info "
     "spider_link_mon_servers spider_tables spider_xa_failed_log spider_xa_member user"},
};

}  // namespace

const Builtins& mysql_builtins() {
  static const Builtins builtins({mysql_family_functions, mysql_functions}, mysql_credentials);
  return builtins;
}

const Builtins& mariadb_builtins() {
  static const Builtins builtins({mysql_family_functions, mariadb_functions}, mysql_credentials);
  return builtins;
}

}  // namespace sluice::sql
