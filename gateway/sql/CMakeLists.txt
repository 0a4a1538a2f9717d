file(GLOB sources CONFIGURE_DEPENDS *.cpp)
sluice_library(sql
  SOURCES ${sources} PUBLIC sluice::base)
