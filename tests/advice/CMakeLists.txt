if(NOT SLUICE_BUILD_TESTS)
  return()
endif()

program_test(advice_cases ../advice/cases.test.mjs "node;database")
program_test(advice_tools ../advice/tools.test.mjs "node;database")
