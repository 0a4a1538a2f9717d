sluice_test(config
  SOURCES environment_test.cpp jdbc_test.cpp prp_test.cpp target_test.cpp team_test.cpp toml_test.cpp values_test.cpp
  LIBRARIES sluice::config sluice::base)
if(TARGET config_test)
  target_compile_definitions(config_test PRIVATE SAMPLE_DIR="${PROJECT_SOURCE_DIR}/config")
endif()
