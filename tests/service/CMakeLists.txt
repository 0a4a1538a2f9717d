if(NOT SLUICE_BUILD_TESTS)
  return()
endif()

foreach(name declared reload rights sharing)
  program_test(${name} ../service/${name}.test.mjs "node;database")
endforeach()
program_test(records ../service/records.test.mjs node)
