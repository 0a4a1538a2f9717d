if(NOT SLUICE_BUILD_TESTS)
  return()
endif()

add_executable(shapes shapes.cpp)
target_compile_options(shapes PRIVATE -O0)
target_link_libraries(shapes PRIVATE sluice::catalog)

program_test(catalog ../evidence/catalog.test.mjs "node;database" TARGETS=postgres,mysql,sqlite)
if(TARGET odbc_driver AND TARGET jdbc_driver AND TARGET cppconn_driver AND TARGET duckdb_driver)
  program_test(catalog_optional ../evidence/catalog.test.mjs "node;optional"
               TARGETS=odbc_postgres,odbc_mysql,odbc_sqlite,jdbc_postgres,jdbc_mysql,jdbc_sqlite,cppconn,duckdb,jdbc_h2)
  program_test(explain_optional ../evidence/explain.test.mjs "node;optional" TARGETS=odbc_postgres,odbc_sqlite,jdbc_mysql)
endif()

sluice_add_driver(dmtest SOURCES dameng_driver.cpp DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/drivers)
program_test(explain ../evidence/explain.test.mjs "node;database" TARGETS=postgres,mysql,sqlite)
program_test(schema_context ../evidence/schema_context.test.mjs "node;database")
