file(GLOB sources CONFIGURE_DEPENDS *.cpp)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
sluice_library(tools
  SOURCES ${sources} PUBLIC sluice::access sluice::mcp
  PRIVATE Boost::url PkgConfig::re2)
foreach(folder outbound identity http state advice mybatis writes)
  if(TARGET sluice::${folder})
    target_link_libraries(sluice_tools PUBLIC sluice::${folder})
  endif()
endforeach()
