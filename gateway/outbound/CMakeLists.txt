set(module_dir lib/sluice)

sluice_library(outbound SOURCES fetch.cpp PUBLIC sluice::base PRIVATE Boost::url ${CMAKE_DL_LIBS})
target_compile_definitions(sluice_outbound PRIVATE SLUICE_TRANSFER_MODULE="${module_dir}/transfer.so")

# libcurl and the libraries under it add 4 ms to a start and 4.5 MiB to a process, so they are loaded at first use.
find_package(CURL 7.87 REQUIRED)
add_library(sluice_transfer MODULE transfer.cpp)
target_include_directories(sluice_transfer PRIVATE ${PROJECT_SOURCE_DIR}/gateway)
target_compile_options(sluice_transfer PRIVATE ${SLUICE_WARNINGS})
target_link_libraries(sluice_transfer PRIVATE CURL::libcurl)
set_target_properties(sluice_transfer PROPERTIES PREFIX "" OUTPUT_NAME transfer
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${module_dir})
add_dependencies(sluice_outbound sluice_transfer)
install(TARGETS sluice_transfer DESTINATION ${module_dir})
