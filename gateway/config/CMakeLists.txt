find_package(tomlplusplus REQUIRED)

sluice_library(config
  SOURCES environment.cpp faults.cpp jdbc_options.cpp jdbc_url.cpp properties.cpp prp_file.cpp settings.cpp
          table_patterns.cpp text_file.cpp toml_file.cpp toml_keys.cpp toml_value.cpp url.cpp values.cpp
  PRIVATE sluice::base Boost::url tomlplusplus::tomlplusplus)
