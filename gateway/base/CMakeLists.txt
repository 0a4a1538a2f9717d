sluice_library(base
  SOURCES error.cpp json_text.cpp log.cpp text.cpp utf8.cpp
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE spdlog::spdlog)
