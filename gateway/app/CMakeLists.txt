sluice_library(app
  SOURCES approve.cpp call.cpp check.cpp export_files.cpp export_links.cpp installation.cpp key.cpp
          reloader.cpp serve.cpp target.cpp
  PUBLIC sluice::config
  PRIVATE sluice::http sluice::service)
target_compile_definitions(sluice_app PRIVATE SLUICE_DRIVER_DIR="${SLUICE_DRIVER_DIR}" SLUICE_DEMO_FILE="${SLUICE_DEMO_FILE}")

find_package(CLI11 REQUIRED)
add_executable(sluice main.cpp)
target_compile_definitions(sluice PRIVATE SLUICE_VERSION="${PROJECT_VERSION}")
target_compile_options(sluice PRIVATE ${SLUICE_WARNINGS})
target_link_libraries(sluice PRIVATE sluice::app CLI11::CLI11)
add_dependencies(sluice drivers demo_database)
install(TARGETS sluice)

# The gateway cannot write, so the sample database is made here.
find_program(SLUICE_SQLITE3 sqlite3 REQUIRED)
set(demo ${PROJECT_BINARY_DIR}/${SLUICE_DEMO_FILE})
cmake_path(GET demo PARENT_PATH demo_folder)
cmake_path(GET SLUICE_DEMO_FILE PARENT_PATH demo_destination)
add_custom_command(OUTPUT ${demo} DEPENDS shop.sql WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM
  COMMAND ${CMAKE_COMMAND} -E make_directory ${demo_folder}
  COMMAND ${CMAKE_COMMAND} -E rm -f ${demo}
  COMMAND ${SLUICE_SQLITE3} -bail -init /dev/null ${demo} ".read shop.sql")
add_custom_target(demo_database DEPENDS ${demo})
install(FILES ${demo} DESTINATION ${demo_destination})
