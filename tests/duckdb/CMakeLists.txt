if(NOT TARGET duckdb_driver)
  return()
endif()

add_executable(duckdb_shell shell.cpp)
target_link_libraries(duckdb_shell PRIVATE DuckDB)

if(NOT SLUICE_BUILD_TESTS)
  return()
endif()

set(file ${CMAKE_CURRENT_BINARY_DIR}/kit.duckdb)
add_test(NAME kit_duckdb_file COMMAND sh -c "rm -f \"$1\" \"$1.wal\" && echo CHECKPOINT | \"$0\" \"$1\"" $<TARGET_FILE:duckdb_shell> ${file})
set_tests_properties(kit_duckdb_file PROPERTIES FIXTURES_SETUP duckdb_file LABELS optional)
sluice_add_driver_test(kit_duckdb DRIVER duckdb URL duckdb://${file} EXCEPT killed LABELS optional)
set_tests_properties(kit_duckdb PROPERTIES FIXTURES_REQUIRED duckdb_file)

sluice_test(duckdb SOURCES driver_test.cpp LIBRARIES sluice::source ${CMAKE_DL_LIBS} LABELS optional)
target_compile_definitions(duckdb_test PRIVATE SLUICE_DRIVER="$<TARGET_FILE:duckdb_driver>")
add_dependencies(duckdb_test duckdb_driver)

program_test(duckdb_queries ../duckdb/queries.test.mjs "node;optional")
