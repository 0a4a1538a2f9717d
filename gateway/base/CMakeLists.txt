sluice_library(base
  SOURCES address.cpp crypto.cpp errands.cpp error.cpp json_text.cpp log.cpp text.cpp utc.cpp utf8.cpp
          visible.cpp
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE Boost::headers OpenSSL::Crypto)
