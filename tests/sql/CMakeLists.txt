sluice_fuzzer(lexer SOURCES fuzz_lexer.cpp LIBRARIES sluice::sql)
sluice_fuzzer(parser SOURCES fuzz_parser.cpp LIBRARIES sluice::sql)
if(NOT SLUICE_BUILD_TESTS)
  return()
endif()

find_package(benchmark REQUIRED)
find_package(PostgreSQL REQUIRED)
find_package(SQLite3 REQUIRED)
find_library(PG_QUERY_LIBRARY pg_query REQUIRED)
pkg_check_modules(MariaDB REQUIRED IMPORTED_TARGET libmariadb)

sluice_test(sql
  SOURCES cases_test.cpp guard_test.cpp lexer_test.cpp oracle_test.cpp parser_test.cpp
  LIBRARIES sluice::sql SQLite::SQLite3 ${PG_QUERY_LIBRARY})
target_compile_definitions(sql_test PRIVATE SLUICE_SQL_CASES="${CMAKE_CURRENT_SOURCE_DIR}/cases.jsonl")

sluice_test(sql_servers
  SOURCES servers_test.cpp
  LIBRARIES sluice::sql Boost::url PkgConfig::MariaDB PostgreSQL::PostgreSQL
  LABELS database)

add_executable(sql_benchmark benchmark.cpp)
target_include_directories(sql_benchmark PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(sql_benchmark PRIVATE sluice::sql benchmark::benchmark)
