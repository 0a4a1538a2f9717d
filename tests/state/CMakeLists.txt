if(NOT SLUICE_BUILD_TESTS)
  return()
endif()

sluice_test(state SOURCES passwords_test.cpp LIBRARIES sluice::state)
target_compile_definitions(state_test PRIVATE SLUICE_PASSWORD_CASES="${CMAKE_CURRENT_SOURCE_DIR}/passwords.txt")

foreach(name approvals audit history)
  program_test(state_${name} ../state/${name}.test.mjs "node;database")
endforeach()
