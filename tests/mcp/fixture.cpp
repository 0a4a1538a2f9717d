// Serves the sample service on the real transports. `mcp_fixture http 0` prints its URL and serves until its
// input ends, so that it cannot outlive a test.

#include <cstdio>
#include <string_view>
#include <thread>

#include "http/server.hpp"
#include "mcp/sample_service.hpp"
#include "mcp/stdio.hpp"

int main(int argc, char** argv) {
  using namespace sluice;
  const std::string_view transport = argc > 1 ? argv[1] : "";
  mcp::sample::ThreadedSample sample;
  if (transport == "stdio") {
    mcp::serve_stdio(sample.service, Caller());
  } else if (transport == "http" && argc == 3) {
    http::Options options;
    options.port = static_cast<std::uint16_t>(std::stoi(argv[2]));
    http::Server server(sample.service, options, [] { return http::Readiness{true, "{}"}; });
    std::puts(server.url().c_str());
    std::fflush(stdout);
    const std::jthread stopper([&] {
      while (std::getchar() != EOF) continue;
      server.stop();
    });
    server.run();
  } else {
    std::fputs("Usage: mcp_fixture stdio | http PORT\n", stderr);
    return 2;
  }
  return 0;
}
