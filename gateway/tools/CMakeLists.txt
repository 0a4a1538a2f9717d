sluice_library(tools
  SOURCES arguments.cpp database.cpp gateway.cpp get_columns.cpp get_tables.cpp list_sources.cpp listing.cpp
          prompts.cpp resources.cpp run_query.cpp table_uri.cpp tool.cpp
  PUBLIC sluice::access sluice::mcp
  PRIVATE Boost::url)
target_compile_definitions(sluice_tools PRIVATE SLUICE_VERSION="${PROJECT_VERSION}")
