# The functions that find_package(Sluice) defines. The bundled drivers are built with them too.

# sluice_add_driver(<name> SOURCES <file>... [LIBRARIES <target>...] [DIRECTORY <folder>])
# The target <name>_driver, which builds <name>.so in <folder>, or else in the current build folder. It exports
# its entry point and nothing else.
function(sluice_add_driver name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DIRECTORY" "SOURCES;LIBRARIES")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "Write sluice_add_driver(<name> SOURCES <file>... [LIBRARIES <target>...] [DIRECTORY <folder>])")
  endif()
  set(target ${name}_driver)
  set(exports "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
  add_library(${target} MODULE ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE sluice::sdk ${arg_LIBRARIES})
  target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}")
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name} LINK_DEPENDS "${exports}")
  if(arg_DIRECTORY)
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${arg_DIRECTORY}")
  endif()
  if(arg_SOURCES MATCHES "\\.(cc|cpp|cxx)(;|$)")
    target_compile_features(${target} PRIVATE cxx_std_20) # For driver.hpp.
  endif()
  target_compile_options(${target} PRIVATE ${SLUICE_WARNINGS}) # Empty outside Sluice's own build.
endfunction()

# sluice_add_driver_test(<test> DRIVER <name> URL <url> [EXCEPT <check>...] [OPTIONS <option>...]
#                        [LABELS <label>...])
# A CTest test that runs the conformance kit on a driver from sluice_add_driver. Every check must pass, but those
# after EXCEPT may be unsupported or not tried. A URL of the form env:NAME is read from that variable at test time.
function(sluice_add_driver_test test)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DRIVER;URL" "EXCEPT;OPTIONS;LABELS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_DRIVER OR NOT arg_URL)
    message(FATAL_ERROR "Write sluice_add_driver_test(<test> DRIVER <name> URL <url> ...)")
  endif()
  list(TRANSFORM arg_EXCEPT PREPEND --except=)
  add_test(NAME ${test}
           COMMAND sluice::driver-test --strict ${arg_EXCEPT} ${arg_OPTIONS} $<TARGET_FILE:${arg_DRIVER}_driver> "${arg_URL}")
  set_tests_properties(${test} PROPERTIES LABELS "${arg_LABELS}")
endfunction()
