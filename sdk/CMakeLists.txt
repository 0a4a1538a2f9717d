add_library(sluice_sdk INTERFACE)
add_library(sluice::sdk ALIAS sluice_sdk)
target_include_directories(sluice_sdk INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(sluice_sdk PROPERTIES EXPORT_NAME sdk)

include(cmake/SluiceDriver.cmake)

add_library(sluice_loader STATIC loader/image.cpp loader/loader.cpp)
add_library(sluice::loader ALIAS sluice_loader)
target_include_directories(sluice_loader PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(sluice_loader PRIVATE ${SLUICE_WARNINGS})
target_link_libraries(sluice_loader PUBLIC sluice::sdk PRIVATE ${CMAKE_DL_LIBS})

add_executable(sluice-driver-test
  kit/catalog.cpp kit/connection.cpp kit/engines.cpp kit/main.cpp kit/options.cpp kit/reading.cpp kit/secrets.cpp
  kit/stopping.cpp kit/worker.cpp kit/writing.cpp)
add_executable(sluice::driver-test ALIAS sluice-driver-test)
# It spends its time waiting for databases, so optimising it would only slow the build.
target_compile_options(sluice-driver-test PRIVATE ${SLUICE_WARNINGS} -O0 -U_FORTIFY_SOURCE)
target_link_libraries(sluice-driver-test PRIVATE sluice::loader fmt::fmt Threads::Threads)
set_target_properties(sluice-driver-test PROPERTIES EXPORT_NAME driver-test UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

install(DIRECTORY include/ TYPE INCLUDE)
