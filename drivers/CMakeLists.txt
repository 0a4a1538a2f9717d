add_custom_target(drivers)

# What is known of an engine, whatever client library reaches it.
function(engine name)
  list(TRANSFORM ARGN PREPEND engines/${name}_)
  add_library(${name}_engine STATIC ${ARGN})
  target_compile_options(${name}_engine PRIVATE ${SLUICE_WARNINGS})
  target_include_directories(${name}_engine PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name}_engine PUBLIC sluice::sdk)
endfunction()

engine(mysql catalog.cpp profile.cpp url.cpp)
engine(postgres catalog.cpp profile.cpp)
engine(sqlite catalog.cpp definition.cpp reals.cpp)

# bundled_driver(<name> SOURCES <file>... LIBRARIES <target>...)
function(bundled_driver name)
  sluice_add_driver(${name} ${ARGN} DIRECTORY ${PROJECT_BINARY_DIR}/${SLUICE_DRIVER_DIR})
  add_dependencies(drivers ${name}_driver)
  install(TARGETS ${name}_driver DESTINATION ${SLUICE_DRIVER_DIR})
endfunction()

add_subdirectory(mysql)
add_subdirectory(postgres)
add_subdirectory(sqlite)

# Each of these is built only if its library is found.
add_subdirectory(bridge)
add_subdirectory(cppconn)
add_subdirectory(duckdb)
add_subdirectory(jdbc)
add_subdirectory(odbc)
