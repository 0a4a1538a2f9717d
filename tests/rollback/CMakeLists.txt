if(NOT SLUICE_BUILD_TESTS)
  return()
endif()

program_test(rollback_random ../rollback/random.test.mjs "node;database")
program_test(rollback_cases ../rollback/cases.test.mjs "node;database")
