sluice_library(tools
  SOURCES add_record.cpp arguments.cpp call.cpp check_sql.cpp column_value.cpp crud_sql.cpp database.cpp
          declared.cpp declared_values.cpp dialects.cpp explain.cpp export_query.cpp get_columns.cpp
          get_tables.cpp history_search.cpp list_sources.cpp listing.cpp mapper_check.cpp mapper_tools.cpp
          outlet.cpp paging.cpp perf_advice.cpp plan_forms.cpp plan_hints.cpp record.cpp render_logs.cpp
          render_sql.cpp reverse_sql.cpp review.cpp rollback_plan.cpp run_query.cpp run_write.cpp
          schema_answer.cpp schema_context.cpp schema_joins.cpp schema_search.cpp schema_text.cpp
          table_names.cpp tool.cpp update_record.cpp writing.cpp
  PUBLIC sluice::access sluice::mcp sluice::mybatis sluice::state sluice::writes
  PRIVATE sluice::advice PkgConfig::RE2)
