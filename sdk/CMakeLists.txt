add_library(sluice_sdk INTERFACE)
add_library(sluice::sdk ALIAS sluice_sdk)
target_include_directories(sluice_sdk INTERFACE include)

# sluice_add_driver(<name> SOURCES <file>... [LIBRARIES <target>...] [DIRECTORY <folder>])
# A driver, <name>.so, that exports its entry point and nothing else.
function(sluice_add_driver name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DIRECTORY" "SOURCES;LIBRARIES")
  add_library(${name}_driver MODULE ${arg_SOURCES})
  target_compile_options(${name}_driver PRIVATE ${SLUICE_WARNINGS})
  target_link_libraries(${name}_driver PRIVATE sluice::sdk ${arg_LIBRARIES})
  target_link_options(${name}_driver PRIVATE LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  set_target_properties(${name}_driver PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                                                  LIBRARY_OUTPUT_DIRECTORY "${arg_DIRECTORY}")
endfunction()

install(DIRECTORY include/ TYPE INCLUDE)
