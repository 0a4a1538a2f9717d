sluice_library(http
  SOURCES connection.cpp message.cpp origins.cpp request_parser.cpp routes.cpp server.cpp
  PUBLIC sluice::mcp
  PRIVATE Boost::headers)
