sluice_library(mcp
  SOURCES call.cpp calls.cpp endpoint.cpp json_writer.cpp jsonrpc.cpp lines.cpp listeners.cpp methods.cpp
          negotiation.cpp parse_json.cpp reply.cpp request.cpp results.cpp rope.cpp seal.cpp service.cpp
          session.cpp stdio.cpp
  PUBLIC sluice::base
  PRIVATE Boost::json OpenSSL::Crypto)
