if(TARGET cppconn_driver)
  target_test(cppconn database optional)
endif()
