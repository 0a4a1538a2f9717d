find_package(tomlplusplus REQUIRED)

sluice_library(config
  SOURCES environment.cpp faults.cpp jdbc_options.cpp jdbc_url.cpp properties.cpp prp_file.cpp settings.cpp
          table_patterns.cpp text_file.cpp toml_file.cpp toml_people.cpp toml_section.cpp toml_server.cpp
          toml_sources.cpp toml_tools.cpp toml_value.cpp url.cpp values.cpp
  PRIVATE sluice::base Boost::url tomlplusplus::tomlplusplus)
