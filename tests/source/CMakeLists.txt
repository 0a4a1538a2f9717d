if(NOT SLUICE_BUILD_TESTS)
  return()
endif()

set(folder ${CMAKE_CURRENT_BINARY_DIR}/drivers)
sluice_add_driver(moody SOURCES moody_driver.cpp LIBRARIES Threads::Threads DIRECTORY ${folder})

sluice_test(source SOURCES page_test.cpp pool_test.cpp source_test.cpp LIBRARIES sluice::source LABELS threads)
target_compile_definitions(source_test PRIVATE MOODY_DRIVER_FOLDER="${folder}")
add_dependencies(source_test moody_driver)
