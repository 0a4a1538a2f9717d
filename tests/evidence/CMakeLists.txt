if(NOT SLUICE_BUILD_TESTS)
  return()
endif()

add_executable(shapes shapes.cpp)
target_compile_options(shapes PRIVATE -O0)
target_link_libraries(shapes PRIVATE sluice::catalog)
