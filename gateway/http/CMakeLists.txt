sluice_library(http
  SOURCES connection.cpp gate.cpp message.cpp origins.cpp outbox.cpp request_parser.cpp routes.cpp server.cpp tls.cpp
  PUBLIC sluice::identity sluice::mcp
  PRIVATE Boost::headers OpenSSL::SSL sluice::outbound)
