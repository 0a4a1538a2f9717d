# Each folder depends only on folders above it in this list.
add_subdirectory(base)
add_subdirectory(sql)
add_subdirectory(mcp)
add_subdirectory(http)
