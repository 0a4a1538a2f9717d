# A sanitizer and a JVM each need the address space and the signals to themselves.
if(SLUICE_SANITIZE)
  return()
endif()
if(SLUICE_ALL_DRIVERS)
  set(need REQUIRED)
endif()
find_package(Java 11 ${need} COMPONENTS Development)
if(NOT Java_FOUND)
  return()
endif()
# Only the headers are needed, since libjvm is loaded at first use.
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
cmake_path(GET javac PARENT_PATH jdk_programs)
find_path(SLUICE_JNI_HEADERS jni.h HINTS ${jdk_programs}/../include ${need})
if(NOT SLUICE_JNI_HEADERS)
  return()
endif()

set(sources Cells.java Link.java Login.java Result.java)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/java/sluice/)
add_custom_command(
  OUTPUT classes.inc
  COMMAND ${CMAKE_COMMAND} -E rm -rf sluice
  COMMAND ${Java_JAVAC_EXECUTABLE} --release 11 -encoding UTF-8 -Xlint:all $<$<BOOL:${SLUICE_WERROR}>:-Werror> -d . ${sources}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=sluice -DOUTPUT=classes.inc -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${sources} embed.cmake
  COMMAND_EXPAND_LISTS)

add_custom_target(jdbc_classes DEPENDS classes.inc)

bundled_driver(jdbc SOURCES driver.cpp jvm.cpp LIBRARIES bridge ${CMAKE_DL_LIBS})
add_dependencies(jdbc_driver jdbc_classes)
target_include_directories(jdbc_driver SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${SLUICE_JNI_HEADERS}
                                                      ${SLUICE_JNI_HEADERS}/linux)
