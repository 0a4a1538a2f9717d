if(NOT SLUICE_BUILD_TESTS)
  return()
endif()

foreach(name guard statements records approvals failures)
  program_test(writes_${name} ../writes/${name}.test.mjs "node;database")
endforeach()

foreach(target odbc_postgres odbc_mysql odbc_sqlite jdbc_postgres jdbc_h2 cppconn duckdb)
  string(REGEX REPLACE "_.*" "" driver ${target})
  if(TARGET ${driver}_driver)
    program_test(writes_${target} ../writes/drivers.test.mjs "node;optional" TARGET=${target})
  endif()
endforeach()
