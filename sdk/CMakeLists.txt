add_library(sluice_sdk INTERFACE)
add_library(sluice::sdk ALIAS sluice_sdk)
target_include_directories(sluice_sdk INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(sluice_sdk PROPERTIES EXPORT_NAME sdk)

include(cmake/SluiceDriver.cmake)

add_library(sluice_loader STATIC loader/image.cpp loader/loader.cpp)
add_library(sluice::loader ALIAS sluice_loader)
target_include_directories(sluice_loader PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(sluice_loader PRIVATE ${SLUICE_WARNINGS})
target_link_libraries(sluice_loader PUBLIC sluice::sdk PRIVATE Boost::filesystem ${CMAKE_DL_LIBS})

add_executable(sluice-driver-test
  kit/catalog.cpp kit/connection.cpp kit/engines.cpp kit/main.cpp kit/options.cpp kit/reading.cpp kit/secrets.cpp
  kit/stopping.cpp kit/worker.cpp kit/writing.cpp)
add_executable(sluice::driver-test ALIAS sluice-driver-test)
# It spends its time waiting for databases, so optimising it would only slow the build.
target_compile_options(sluice-driver-test PRIVATE ${SLUICE_WARNINGS} -O0 -U_FORTIFY_SOURCE)
target_link_libraries(sluice-driver-test PRIVATE sluice::loader fmt::fmt Threads::Threads)
set_target_properties(sluice-driver-test PROPERTIES EXPORT_NAME driver-test UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

install(DIRECTORY include/ TYPE INCLUDE)
install(TARGETS sluice_sdk sluice-driver-test EXPORT sluice INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY example DESTINATION share/sluice)

# Every path in these files is relative to the file, so an installation can be moved.
include(CMakePackageConfigHelpers)
set(package_dir lib/cmake/Sluice)
configure_package_config_file(cmake/SluiceConfig.cmake.in SluiceConfig.cmake
                              INSTALL_DESTINATION ${package_dir} PATH_VARS SLUICE_DRIVER_DIR)
write_basic_package_version_file(SluiceConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/sluice.pc.in sluice.pc @ONLY)
install(EXPORT sluice NAMESPACE sluice:: FILE SluiceTargets.cmake DESTINATION ${package_dir})
install(FILES cmake/SluiceDriver.cmake cmake/exports.map ${CMAKE_CURRENT_BINARY_DIR}/SluiceConfig.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/SluiceConfigVersion.cmake DESTINATION ${package_dir})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sluice.pc DESTINATION lib/pkgconfig)
