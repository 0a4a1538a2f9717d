# scripts/lib/optional/cppconn.sh puts the headers in the cache.
set(cached $ENV{XDG_CACHE_HOME}/sluice/cppconn-1.1.12 $ENV{HOME}/.cache/sluice/cppconn-1.1.12)
if(SLUICE_ALL_DRIVERS)
  set(required REQUIRED)
endif()
find_path(SLUICE_CPPCONN_HEADERS cppconn/driver.h PATHS ${cached} PATH_SUFFIXES include ${required})
# The driver works around the faults of version 1.1, whose library has this number.
find_library(SLUICE_CPPCONN_LIBRARY libmysqlcppconn.so.7 ${required})
if(NOT SLUICE_CPPCONN_HEADERS OR NOT SLUICE_CPPCONN_LIBRARY)
  return()
endif()

bundled_driver(cppconn SOURCES column.cpp driver.cpp link.cpp
                       LIBRARIES mysql_engine Boost::headers ${SLUICE_CPPCONN_LIBRARY})
target_include_directories(cppconn_driver SYSTEM PRIVATE ${SLUICE_CPPCONN_HEADERS})
