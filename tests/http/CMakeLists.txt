sluice_test(http SOURCES request_test.cpp server_test.cpp LIBRARIES mcp_sample sluice::http LABELS threads)
