find_package(pugixml REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
sluice_library(mybatis
  SOURCES ${sources} PUBLIC sluice::access sluice::advice
  PRIVATE Boost::headers pugixml::pugixml)
