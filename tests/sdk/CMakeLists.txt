if(NOT SLUICE_BUILD_TESTS)
  return()
endif()

set(example ${PROJECT_SOURCE_DIR}/sdk/example/tsv.c)
sluice_add_driver(frozen SOURCES ${example} DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/frozen)
target_include_directories(frozen_driver BEFORE PRIVATE v1)
sluice_add_driver(faulty SOURCES faulty.cpp LIBRARIES sluice::loader)
sluice_add_driver(odd SOURCES odd.c)

# A driver that looks for its client library beside itself.
add_library(sdk_client SHARED client.c)
set_target_properties(sdk_client PROPERTIES OUTPUT_NAME client SOVERSION 1)
sluice_add_driver(needy SOURCES odd.c LIBRARIES sdk_client)
target_link_options(needy_driver PRIVATE LINKER:--no-as-needed)
set_target_properties(needy_driver PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)

sluice_test(loading SOURCES loading_test.cpp LIBRARIES sluice::source)
add_dependencies(loading_test frozen_driver needy_driver odd_driver)
target_compile_definitions(loading_test PRIVATE
  CLIENT="$<TARGET_FILE:sdk_client>" EXAMPLE="$<TARGET_FILE:frozen_driver>" NEEDY="$<TARGET_FILE:needy_driver>"
  ODD="$<TARGET_FILE:odd_driver>")

foreach(name abi install kit)
  add_test(NAME sdk_${name} COMMAND env
    BUILD=${PROJECT_BINARY_DIR} CC=${CMAKE_C_COMPILER} CMAKE=${CMAKE_COMMAND} DRIVERS=$<TARGET_FILE_DIR:sqlite_driver>
    FAULTY=$<TARGET_FILE:faulty_driver> FROZEN=$<TARGET_FILE:frozen_driver> KIT=$<TARGET_FILE:sluice-driver-test>
    node ${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.mjs)
  set_tests_properties(sdk_${name} PROPERTIES LABELS node TIMEOUT 600)
endforeach()

# An empty file is an empty database.
set(database ${CMAKE_CURRENT_BINARY_DIR}/kit.db)
file(TOUCH ${database})
sluice_add_driver_test(kit_sqlite DRIVER sqlite URL sqlite:${database} EXCEPT sever killed LABELS database)
sluice_add_driver_test(kit_postgres DRIVER postgres URL env:SLUICE_TEST_POSTGRES_URL LABELS database)
sluice_add_driver_test(kit_mysql DRIVER mysql URL env:SLUICE_TEST_MYSQL_URL LABELS database)
