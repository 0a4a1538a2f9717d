if(NOT SLUICE_BUILD_TESTS)
  return()
endif()

sluice_test(state SOURCES passwords_test.cpp LIBRARIES sluice::state)
target_compile_definitions(state_test PRIVATE SLUICE_PASSWORD_CASES="${CMAKE_CURRENT_SOURCE_DIR}/passwords.txt")
