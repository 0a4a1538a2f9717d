add_library(mcp_sample STATIC sample_service.cpp)
target_include_directories(mcp_sample PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(mcp_sample PUBLIC sluice::mcp)

add_executable(mcp_fixture fixture.cpp)
target_link_libraries(mcp_fixture PRIVATE mcp_sample sluice::http)
