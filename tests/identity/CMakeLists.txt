if(NOT SLUICE_BUILD_TESTS)
  return()
endif()

add_executable(identity_fixture fixture.cpp)
target_compile_options(identity_fixture PRIVATE -O0)
target_link_libraries(identity_fixture PRIVATE mcp_sample sluice::http sluice::outbound)

foreach(name keys oauth tls)
  program_test(${name} ../identity/${name}.test.mjs node)
endforeach()
foreach(name callers routes)
  program_test(${name} ../identity/${name}.test.mjs "node;threads" SLUICE=$<TARGET_FILE:identity_fixture>)
  # What scripts/test builds for a test with that label.
  add_custom_target(e2e_${name}_test)
  add_dependencies(e2e_${name}_test identity_fixture)
endforeach()
