if(NOT SLUICE_BUILD_TESTS)
  return()
endif()

program_test(export ../export/export.test.mjs "node;database")
