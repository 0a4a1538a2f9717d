file(GLOB sources CONFIGURE_DEPENDS *.cpp)
sluice_library(writes
  SOURCES ${sources} PUBLIC sluice::access
  PRIVATE sluice::advice)
