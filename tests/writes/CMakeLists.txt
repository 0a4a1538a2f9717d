if(NOT SLUICE_BUILD_TESTS)
  return()
endif()

foreach(name guard statements records approvals failures)
  program_test(writes_${name} ../writes/${name}.test.mjs "node;database")
endforeach()
