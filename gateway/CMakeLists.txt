# Each folder depends only on folders above it in this list.
foreach(folder base config sql source mcp outbound identity http state catalog advice access mybatis writes tools service app)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
