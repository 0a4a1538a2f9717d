# scripts/lib/optional/duckdb.sh puts it in the cache. The library and the headers must be of one version.
set(cached $ENV{XDG_CACHE_HOME}/sluice/duckdb-1.4.4 $ENV{HOME}/.cache/sluice/duckdb-1.4.4)
if(SLUICE_ALL_DRIVERS)
  set(required REQUIRED)
endif()
find_path(SLUICE_DUCKDB lib/libduckdb.so PATHS ${cached} NO_DEFAULT_PATH ${required})
if(NOT SLUICE_DUCKDB)
  return()
endif()

add_library(DuckDB SHARED IMPORTED GLOBAL)
set_target_properties(DuckDB PROPERTIES IMPORTED_LOCATION ${SLUICE_DUCKDB}/lib/libduckdb.so
                                        INTERFACE_INCLUDE_DIRECTORIES ${SLUICE_DUCKDB}/include)
bundled_driver(duckdb
  SOURCES catalog.cpp confine.cpp database.cpp driver.cpp folders.cpp handles.cpp parameters.cpp rows.cpp speller.cpp
  LIBRARIES DuckDB)

# It goes above the drivers' folder, where it would be taken for one.
cmake_path(GET SLUICE_DRIVER_DIR PARENT_PATH library_dir)
set_target_properties(duckdb_driver PROPERTIES INSTALL_RPATH $ORIGIN/..)
install(IMPORTED_RUNTIME_ARTIFACTS DuckDB DESTINATION ${library_dir})
install(FILES ${SLUICE_DUCKDB}/lib/LICENSE DESTINATION ${library_dir} RENAME libduckdb.LICENSE)
