file(GLOB sources CONFIGURE_DEPENDS *.cpp)
sluice_library(access
  SOURCES ${sources} PUBLIC sluice::catalog sluice::sql)
