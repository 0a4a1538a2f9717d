#include "sql/builtin_lists.hpp"

namespace sluice::sql {
namespace {

// Whatever is volatile and not listed here is refused for being volatile.
constexpr FunctionGroup postgres_harmful[] = {
    {.harm = "reads or writes the server's files",
     .names = "lo_export lo_import pg_file_length pg_file_read pg_file_rename pg_file_sync pg_file_unlink "
              "pg_file_write pg_get_logical_snapshot_info pg_get_logical_snapshot_meta pg_logdir_ls "
              "pg_ls_archive_statusdir pg_ls_dir pg_ls_logdir pg_ls_logicalmapdir pg_ls_logicalsnapdir "
              "pg_ls_replslotdir pg_ls_summariesdir pg_ls_tmpdir pg_ls_waldir pg_read_binary_file "
              "pg_read_file pg_read_file_old pg_stat_file xslt_process"},
    {.harm = "reads settings files, which may hold passwords",
     .names = "pg_hba_file_rules pg_show_all_file_settings"},
    {.harm = "runs SQL that is given in a string",
     .names = "connectby crosstab crosstab2 crosstab3 crosstab4 cursor_to_xml cursor_to_xmlschema "
              "query_to_xml query_to_xml_and_xmlschema query_to_xmlschema ts_stat xpath_table"},
    {.harm = "runs SQL that is given in a string", .most_arguments = 2, .names = "ts_rewrite"},
    {.harm = "reads tables that the statement does not name",
     .names = "currtid2 database_to_xml database_to_xml_and_xmlschema database_to_xmlschema schema_to_xml "
              "schema_to_xml_and_xmlschema schema_to_xmlschema st_find_extent st_findextent table_to_xml "
              "table_to_xml_and_xmlschema table_to_xmlschema"},
    {.harm = "reads raw storage, past every limit on tables",
     .names = "brin_metapage_info brin_page_items brin_page_type brin_revmap_data bt_metap "
              "bt_multi_page_stats bt_page_items bt_page_stats fsm_page_contents get_raw_page "
              "gin_leafpage_items gin_metapage_info gin_page_opaque_info gist_page_items "
              "gist_page_items_bytea gist_page_opaque_info hash_bitmap_info hash_metapage_info "
              "hash_page_items hash_page_stats hash_page_type heap_page_item_attrs heap_page_items "
              "heap_tuple_infomask_flags page_checksum page_header pg_get_wal_block_info "
              "pg_get_wal_record_info pg_get_wal_records_info pg_get_wal_records_info_till_end_of_wal "
              "pg_get_wal_stats pg_get_wal_stats_till_end_of_wal pg_logical_slot_peek_binary_changes "
              "pg_logical_slot_peek_changes tuple_data_split"},
    {.harm = "works on another connection, which is not read-only",
     .names = "dblink dblink_build_sql_delete dblink_build_sql_insert dblink_build_sql_update "
              "dblink_cancel_query dblink_close dblink_connect dblink_connect_u dblink_current_query "
              "dblink_disconnect dblink_error_message dblink_exec dblink_fetch dblink_get_connections "
              "dblink_get_notify dblink_get_pkey dblink_get_result dblink_is_busy dblink_open "
              "dblink_send_query postgres_fdw_disconnect postgres_fdw_disconnect_all"},
    {.harm = "takes or releases a lock",
     .names = "bt_index_parent_check pg_advisory_lock pg_advisory_lock_shared pg_advisory_unlock "
              "pg_advisory_unlock_all pg_advisory_unlock_shared pg_advisory_xact_lock "
              "pg_advisory_xact_lock_shared pg_try_advisory_lock pg_try_advisory_lock_shared "
              "pg_try_advisory_xact_lock pg_try_advisory_xact_lock_shared"},
    {.harm = "changes the session's state",
     .names = "pg_export_snapshot pg_stat_force_next_flush set_config set_limit setseed"},
    {.harm = "changes the session's state", .fewest_arguments = 1, .names = "isn_weak"},
    {.harm = "advances a sequence or counter",
     .names = "nextval pg_current_xact_id pg_nextoid setval txid_current"},
    {.harm = "opens or changes a large object",
     .names = "lo_close lo_creat lo_create lo_from_bytea lo_lseek lo_lseek64 lo_open lo_put lo_tell "
              "lo_tell64 lo_truncate lo_truncate64 lo_unlink loread lowrite"},
    {.harm = "signals other sessions",
     .names = "pg_cancel_backend pg_log_backend_memory_contexts pg_notify pg_terminate_backend"},
    {.harm = "changes the server's statistics",
     .names = "pg_clear_attribute_stats pg_clear_relation_stats pg_restore_attribute_stats "
              "pg_restore_relation_stats pg_stat_reset pg_stat_reset_backend_stats "
              "pg_stat_reset_replication_slot pg_stat_reset_shared pg_stat_reset_single_function_counters "
              "pg_stat_reset_single_table_counters pg_stat_reset_slru pg_stat_reset_subscription_stats "
              "pg_stat_statements_reset"},
    {.harm = "controls backups or replication",
     .names = "pg_backup_start pg_backup_stop pg_copy_logical_replication_slot "
              "pg_copy_physical_replication_slot pg_create_logical_replication_slot "
              "pg_create_physical_replication_slot pg_create_restore_point pg_drop_replication_slot "
              "pg_log_standby_snapshot pg_logical_emit_message pg_logical_slot_get_binary_changes "
              "pg_logical_slot_get_changes pg_promote pg_replication_origin_advance "
              "pg_replication_origin_create pg_replication_origin_drop pg_replication_origin_session_reset "
              "pg_replication_origin_session_setup pg_replication_origin_xact_reset "
              "pg_replication_origin_xact_setup pg_replication_slot_advance pg_start_backup pg_stop_backup "
              "pg_switch_wal pg_sync_replication_slots pg_wal_replay_pause pg_wal_replay_resume"},
    {.harm = "does maintenance on the server",
     .names = "autoprewarm_dump_now autoprewarm_start_worker binary_upgrade_add_sub_rel_state "
              "binary_upgrade_create_empty_extension binary_upgrade_logical_slot_has_caught_up "
              "binary_upgrade_replorigin_advance binary_upgrade_set_missing_value "
              "binary_upgrade_set_next_array_pg_type_oid binary_upgrade_set_next_heap_pg_class_oid "
              "binary_upgrade_set_next_heap_relfilenode binary_upgrade_set_next_index_pg_class_oid "
              "binary_upgrade_set_next_index_relfilenode "
              "binary_upgrade_set_next_multirange_array_pg_type_oid "
              "binary_upgrade_set_next_multirange_pg_type_oid binary_upgrade_set_next_pg_authid_oid "
              "binary_upgrade_set_next_pg_enum_oid binary_upgrade_set_next_pg_tablespace_oid "
              "binary_upgrade_set_next_pg_type_oid binary_upgrade_set_next_toast_pg_class_oid "
              "binary_upgrade_set_next_toast_relfilenode binary_upgrade_set_record_init_privs "
              "brin_desummarize_range brin_summarize_new_values brin_summarize_range fmgr_c_validator "
              "fmgr_internal_validator fmgr_sql_validator gin_clean_pending_list heap_force_freeze "
              "heap_force_kill pg_buffercache_evict pg_buffercache_evict_all pg_buffercache_evict_relation "
              "pg_extension_config_dump pg_import_system_collations pg_prewarm pg_reload_conf "
              "pg_rotate_logfile pg_rotate_logfile_old pg_stop_making_pinned_objects "
              "pg_truncate_visibility_map plpgsql_validator"},
};

constexpr FunctionGroup postgres_harmless_although_volatile[] = {
    // Chance and time. The timeout stops a sleep.
    {.names = "array_sample array_shuffle clock_timestamp gen_random_uuid pg_sleep pg_sleep_for "
              "pg_sleep_until random random_normal timeofday uuidv4 uuidv7"},
    // Reports on the server.
    {.names = "amvalidate current_query currval lastval lo_get pg_available_wal_summaries pg_blocking_pids "
              "pg_collation_actual_version pg_control_checkpoint pg_control_init pg_control_recovery "
              "pg_control_system pg_current_logfile pg_current_wal_flush_lsn pg_current_wal_insert_lsn "
              "pg_current_wal_lsn pg_database_collation_actual_version pg_database_size pg_get_aios "
              "pg_get_backend_memory_contexts pg_get_loaded_modules pg_get_multixact_members "
              "pg_get_sequence_data pg_get_shmem_allocations pg_get_shmem_allocations_numa "
              "pg_get_wait_events pg_get_wal_replay_pause_state pg_get_wal_resource_managers "
              "pg_get_wal_summarizer_state pg_ident_file_mappings pg_indexes_size pg_is_in_backup "
              "pg_is_in_recovery pg_is_wal_replay_paused pg_isolation_test_session_is_blocked "
              "pg_jit_available pg_last_committed_xact pg_last_wal_receive_lsn pg_last_wal_replay_lsn "
              "pg_last_xact_replay_timestamp pg_lock_status pg_notification_queue_usage "
              "pg_partition_ancestors pg_partition_tree pg_prepared_xact pg_relation_size "
              "pg_replication_origin_progress pg_replication_origin_session_is_setup "
              "pg_replication_origin_session_progress pg_safe_snapshot_blocking_pids pg_sequence_last_value "
              "pg_show_replication_origin_status pg_stat_clear_snapshot pg_stat_get_backend_io "
              "pg_stat_get_backend_wal pg_stat_get_io pg_stat_get_recovery_prefetch "
              "pg_stat_get_xact_blocks_fetched pg_stat_get_xact_blocks_hit pg_stat_get_xact_function_calls "
              "pg_stat_get_xact_function_self_time pg_stat_get_xact_function_total_time "
              "pg_stat_get_xact_numscans pg_stat_get_xact_tuples_deleted pg_stat_get_xact_tuples_fetched "
              "pg_stat_get_xact_tuples_hot_updated pg_stat_get_xact_tuples_inserted "
              "pg_stat_get_xact_tuples_newpage_updated pg_stat_get_xact_tuples_returned "
              "pg_stat_get_xact_tuples_updated pg_stat_have_stats pg_table_size pg_tablespace_size "
              "pg_total_relation_size pg_wal_summary_contents pg_xact_commit_timestamp "
              "pg_xact_commit_timestamp_origin pg_xact_status txid_status"},
    // Of the contrib modules.
    {.names = "bt_index_check fips_mode gen_random_bytes gen_salt gin_index_check isn_weak normal_rand "
              "pg_buffercache_numa_pages pg_buffercache_pages pg_buffercache_summary "
              "pg_buffercache_usage_counts pg_check_frozen pg_check_visible pg_freespace "
              "pg_old_snapshot_time_mapping pg_relpages pg_stat_statements pg_stat_statements_info "
              "pg_visibility pg_visibility_map pg_visibility_map_summary pgp_pub_encrypt "
              "pgp_pub_encrypt_bytea pgp_sym_encrypt pgp_sym_encrypt_bytea pgrowlocks pgstatginindex "
              "pgstathashindex pgstatindex pgstattuple pgstattuple_approx postgres_fdw_get_connections "
              "ssl_cipher ssl_client_cert_present ssl_client_dn ssl_client_dn_field ssl_client_serial "
              "ssl_extension_info ssl_is_used ssl_issuer_dn ssl_issuer_field ssl_version uuid_generate_v1 "
              "uuid_generate_v1mc uuid_generate_v4 verify_heapam"},
};

constexpr CredentialTables postgres_credentials[] = {
    {"pg_catalog",
     "pg_authid pg_file_settings pg_hba_file_rules pg_shadow pg_statistic pg_subscription pg_user_mapping "
     "pg_user_mappings"},
    {"information_schema", "_pg_user_mappings user_mapping_options"},
    // Where long values of pg_authid, pg_user_mapping, pg_statistic and pg_subscription are kept.
    {"pg_toast", "pg_toast_1260 pg_toast_1418 pg_toast_2619 pg_toast_6100"},
};

}  // namespace

const Builtins& postgres_builtins() {
  static const Builtins builtins({postgres_harmful, postgres_harmless_although_volatile},
                                 postgres_credentials, "pg_catalog");
  return builtins;
}

}  // namespace sluice::sql
