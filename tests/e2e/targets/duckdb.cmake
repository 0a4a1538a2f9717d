if(TARGET duckdb_driver)
  target_test(duckdb optional)
endif()
