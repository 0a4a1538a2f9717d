file(GLOB sources CONFIGURE_DEPENDS *.cpp)
sluice_library(catalog SOURCES ${sources} PUBLIC sluice::source sluice::sql)
