file(GLOB sources CONFIGURE_DEPENDS *.cpp)
sluice_library(tools
  SOURCES ${sources} PUBLIC sluice::access sluice::mcp
  PRIVATE Boost::url)
target_compile_definitions(sluice_tools PRIVATE SLUICE_VERSION="${PROJECT_VERSION}")
foreach(folder outbound identity http state advice mybatis writes)
  if(TARGET sluice::${folder})
    target_link_libraries(sluice_tools PUBLIC sluice::${folder})
  endif()
endforeach()
