if(NOT SLUICE_BUILD_TESTS)
  return()
endif()

function(kit_tests driver)
  foreach(engine ${ARGN})
    program_test(kit_${driver}_${engine} ../bridge/kit.test.mjs "node;optional" TARGET=${driver}_${engine}
                 KIT=$<TARGET_FILE:sluice-driver-test> DRIVER=$<TARGET_FILE:${driver}_driver>)
  endforeach()
endfunction()

if(TARGET odbc_driver OR TARGET jdbc_driver)
  sluice_test(bridge SOURCES text_test.cpp LIBRARIES bridge LABELS optional)
endif()

if(TARGET odbc_driver)
  program_test(odbc ../bridge/odbc.test.mjs "node;optional")
  kit_tests(odbc postgres mysql sqlite)
endif()

if(TARGET jdbc_driver)
  find_package(Java REQUIRED COMPONENTS Development)
  include(UseJava)
  add_jar(jdbc_shell Shell.java OUTPUT_NAME shell)
  program_test(jdbc ../bridge/jdbc.test.mjs "node;optional")
  kit_tests(jdbc postgres mysql sqlite h2 hsqldb)
endif()
