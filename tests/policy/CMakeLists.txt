if(NOT SLUICE_BUILD_TESTS)
  return()
endif()

foreach(name columns generated side_doors writes)
  program_test(policy_${name} ../policy/${name}.test.mjs "node;database")
endforeach()
