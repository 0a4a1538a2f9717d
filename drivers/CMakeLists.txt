find_package(PostgreSQL 14 REQUIRED) # The first libpq with pipelines.
find_package(SQLite3 3.38 REQUIRED)
pkg_check_modules(MariaDB REQUIRED IMPORTED_TARGET libmariadb>=3.3)

add_custom_target(drivers)

function(bundled_driver name library)
  list(TRANSFORM ARGN PREPEND ${name}/)
  sluice_add_driver(${name} SOURCES ${ARGN} LIBRARIES ${library} DIRECTORY ${PROJECT_BINARY_DIR}/${SLUICE_DRIVER_DIR})
  add_dependencies(drivers ${name}_driver)
  install(TARGETS ${name}_driver DESTINATION ${SLUICE_DRIVER_DIR})
endfunction()

bundled_driver(mysql PkgConfig::MariaDB catalog.cpp driver.cpp login.cpp types.cpp)
bundled_driver(postgres PostgreSQL::PostgreSQL catalog.cpp driver.cpp login.cpp)
bundled_driver(sqlite SQLite::SQLite3 catalog.cpp driver.cpp open.cpp)
