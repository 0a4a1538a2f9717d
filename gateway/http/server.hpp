#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "http/options.hpp"
#include "mcp/service.hpp"

namespace sluice::http {

struct Readiness {
  bool ready = false;
  std::string json;  ///< The body of the reply.
};

/// Serves MCP on /mcp, the probes /healthz and /readyz, the metadata for OAuth and the options' routes.
class Server {
 public:
  /// Starts to listen, or throws std::runtime_error saying why it cannot. `readiness` is called on an I/O
  /// thread and must not block. The service must outlive the server.
  Server(mcp::Service& service, Options options, std::function<Readiness()> readiness);
  ~Server();

  std::uint16_t port() const;

  /// Where a client on this machine connects, such as "http://127.0.0.1:8808/mcp".
  std::string url() const;

  /// Serves until stop(), on this thread and `threads - 1` more. Call it once.
  void run();

  /// Cancels the calls in flight, closes every connection and makes run() return. Safe from any thread, also
  /// before run().
  void stop();

 private:
  class State;

  std::unique_ptr<State> state_;
};

}  // namespace sluice::http
