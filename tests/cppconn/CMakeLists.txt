if(NOT SLUICE_BUILD_TESTS OR NOT TARGET cppconn_driver)
  return()
endif()

sluice_add_driver_test(kit_cppconn DRIVER cppconn URL env:SLUICE_TEST_MYSQL_URL EXCEPT sever LABELS database optional)

sluice_test(cppconn SOURCES driver_test.cpp LIBRARIES sluice::source ${CMAKE_DL_LIBS} LABELS database optional)
target_compile_definitions(cppconn_test PRIVATE SLUICE_DRIVER="$<TARGET_FILE:cppconn_driver>")
add_dependencies(cppconn_test cppconn_driver)
