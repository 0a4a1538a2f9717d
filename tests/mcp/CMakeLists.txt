add_library(mcp_sample STATIC sample_service.cpp)
target_include_directories(mcp_sample PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(mcp_sample PUBLIC sluice::mcp)

sluice_fuzzer(jsonrpc SOURCES fuzz_jsonrpc.cpp LIBRARIES mcp_sample)

sluice_test(mcp SOURCES call_test.cpp endpoint_test.cpp text_test.cpp LIBRARIES mcp_sample LABELS threads)

if(NOT SLUICE_BUILD_TESTS)
  return()
endif()

add_executable(mcp_fixture fixture.cpp)
target_link_libraries(mcp_fixture PRIVATE mcp_sample sluice::http)

# `env` finds Node.js when the test runs, since the conformance suite needs a newer one than the rest.
function(fixture_test name label)
  add_test(NAME mcp_${name}
           COMMAND env MCP_FIXTURE=$<TARGET_FILE:mcp_fixture> node ${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.mjs)
  set_tests_properties(mcp_${name} PROPERTIES LABELS ${label} TIMEOUT 300)
endfunction()

fixture_test(clients node)
fixture_test(restart node)
fixture_test(stdio node)
fixture_test(conformance conformance)
# UndefinedBehaviorSanitizer opens a pipe to check an object's type, and reports a fault when it cannot.
if(NOT SLUICE_SANITIZE MATCHES undefined)
  fixture_test(descriptors node)
endif()
