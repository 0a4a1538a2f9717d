// Serves the sample service on the real transports. `mcp_fixture http` prints its URL and serves until its
// input ends, so that it cannot outlive a test.

#include <cstdio>
#include <string_view>
#include <thread>

#include "http/server.hpp"
#include "mcp/sample_service.hpp"
#include "mcp/stdio.hpp"

int main(int argc, char** argv) {
  using namespace sluice;
  const std::string_view transport = argc == 2 ? argv[1] : "";
  mcp::sample::ThreadedSample sample;
  if (transport == "stdio") {
    mcp::serve_stdio(sample.service);
  } else if (transport == "http") {
    http::Options options;
    options.port = 0;
    http::Server server(sample.service, options, [] { return http::Readiness{true, "{}"}; });
    std::puts(server.url().c_str());
    std::fflush(stdout);
    const std::jthread stopper([&] {
      while (std::getchar() != EOF) continue;
      server.stop();
    });
    server.run();
  } else {
    std::fputs("Usage: mcp_fixture stdio|http\n", stderr);
    return 2;
  }
  return 0;
}
