cmake_minimum_required(VERSION 3.25)
project(Sluice VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A gateway that serves SQL databases to AI agents over MCP")

option(SLUICE_BUILD_TESTS "Build the tests" OFF)
option(SLUICE_BUILD_FUZZERS "Build the libFuzzer targets (needs clang)" OFF)
option(SLUICE_ALL_DRIVERS "Fail if the library of an optional driver is missing" OFF)
option(SLUICE_WERROR "Treat warnings in the source as errors" OFF)
set(SLUICE_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/Targets.cmake)

find_package(Boost 1.81 REQUIRED COMPONENTS filesystem json url)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)

add_subdirectory(sdk)
add_subdirectory(drivers)
add_subdirectory(gateway)

if(SLUICE_BUILD_TESTS OR SLUICE_BUILD_FUZZERS)
  enable_testing()
  add_subdirectory(tests)
endif()
