sluice_library(service
  SOURCES gateway.cpp inspection.cpp pools.cpp prompts.cpp rate_limits.cpp resources.cpp rights.cpp snapshot.cpp table_uri.cpp
          table_watch.cpp
  PUBLIC sluice::tools
  PRIVATE Boost::url)
target_compile_definitions(sluice_service PRIVATE SLUICE_VERSION="${PROJECT_VERSION}")
