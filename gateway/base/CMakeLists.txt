file(GLOB sources CONFIGURE_DEPENDS *.cpp)
sluice_library(base
  SOURCES ${sources} PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE Boost::headers OpenSSL::Crypto)
