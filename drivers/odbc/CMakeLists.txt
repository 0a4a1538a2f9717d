if(SLUICE_ALL_DRIVERS)
  set(need REQUIRED)
endif()
pkg_check_modules(UnixODBC ${need} IMPORTED_TARGET odbc odbcinst)
if(NOT UnixODBC_FOUND)
  return()
endif()

bundled_driver(odbc SOURCES driver.cpp handle.cpp login.cpp parameters.cpp result.cpp
               LIBRARIES bridge Boost::headers PkgConfig::UnixODBC)
target_compile_definitions(odbc_driver PRIVATE SLUICE_ODBC_VERSION="${UnixODBC_odbc_VERSION}")
