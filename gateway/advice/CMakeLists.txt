file(GLOB sources CONFIGURE_DEPENDS *.cpp)
sluice_library(advice SOURCES ${sources} PUBLIC sluice::catalog sluice::sql)
