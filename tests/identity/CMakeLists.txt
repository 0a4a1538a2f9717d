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
  program_test(${name} ../identity/${name}.test.mjs node SLUICE=$<TARGET_FILE:identity_fixture>)
endforeach()
