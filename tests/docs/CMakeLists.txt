if(SLUICE_BUILD_TESTS)
  program_test(docs ../docs/tools.test.mjs node)
endif()
