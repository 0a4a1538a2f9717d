# The kinds of target that the project has.

# sluice_library(<folder> SOURCES <file>... [PUBLIC <target>...] [PRIVATE <target>...])
# One folder of gateway/, known to the others as sluice::<folder>.
function(sluice_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(sluice_${folder} STATIC ${arg_SOURCES})
  add_library(sluice::${folder} ALIAS sluice_${folder})
  target_include_directories(sluice_${folder} PUBLIC ${PROJECT_SOURCE_DIR}/gateway)
  target_compile_options(sluice_${folder} PRIVATE ${SLUICE_WARNINGS})
  target_link_libraries(sluice_${folder} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# sluice_test(<name> SOURCES <file>... LIBRARIES <target>... [LABELS <label>...])
# A GoogleTest program, <name>_test, that CTest runs as one test.
function(sluice_test name)
  if(NOT SLUICE_BUILD_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;LABELS")
  add_executable(${name}_test ${arg_SOURCES})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  # Optimising test bodies triples their build time and tests nothing more.
  target_compile_options(${name}_test PRIVATE -O0)
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}" TIMEOUT 600)
endfunction()

# sluice_fuzzer(<name> SOURCES <file>... LIBRARIES <target>...)
# A libFuzzer program, fuzz_<name>, built by the target `fuzzers`.
function(sluice_fuzzer name)
  if(NOT SLUICE_BUILD_FUZZERS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(fuzz_${name} ${arg_SOURCES})
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(fuzz_${name} PRIVATE ${arg_LIBRARIES})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endfunction()
