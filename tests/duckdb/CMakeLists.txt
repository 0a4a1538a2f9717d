if(NOT TARGET duckdb_driver)
  return()
endif()

add_executable(duckdb_shell shell.cpp)
target_link_libraries(duckdb_shell PRIVATE DuckDB)
