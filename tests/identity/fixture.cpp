// Stands in for `sluice serve FILE` on a free port, with the sample service and routes that show what they
// get.

#include <fmt/core.h>

#include <list>
#include <nlohmann/json.hpp>
#include <thread>

#include "app/interruption.hpp"
#include "base/log.hpp"
#include "config/settings.hpp"
#include "http/server.hpp"
#include "identity/authenticator.hpp"
#include "mcp/sample_service.hpp"
#include "outbound/fetch.hpp"

namespace sluice::http {
namespace {

void reply(const Responder& responder, const Json& value) {
  responder.send(Status::ok, {{"Content-Type", "application/json"}}, value.dump());
}

void describe(const RouteRequest& request, const Responder& responder) {
  const Caller& caller = *request.caller;
  reply(responder, {{"path", request.path},
                    {"query", request.query},
                    {"note", request.header("x-note")},
                    {"body", request.body},
                    {"name", caller.name},
                    {"roles", caller.roles},
                    {"attributes", caller.attributes}});
}

/// Writes as many blocks of 64 KiB as the query says, and then does what the path says.
void download(const RouteRequest& request, const Responder& responder) {
  responder.begin({{"Content-Type", "text/plain"}});
  const int wanted = std::stoi(request.query);
  int blocks = 0;
  while (blocks < wanted &&
         responder.write(std::string(std::size_t{64} << 10, static_cast<char>('a' + blocks % 26))))
    ++blocks;
  if (request.path == "end") responder.end();
  if (request.path == "abort") responder.abort();
  while (request.path == "wait" && !responder.stop_token().stop_requested())
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  log::info(fmt::format("{} after {} of {} blocks", request.path, blocks, wanted));
}

void forward(const RouteRequest& request, const Responder& responder) {
  const Json asked = Json::parse(request.body);
  outbound::Request outgoing{.url = asked.at("url"),
                             .timeout = std::chrono::milliseconds(asked.value("timeout", 600'000)),
                             .max_bytes = 1000};
  if (asked.contains("body")) outgoing.body = asked.at("body");
  if (asked.contains("header")) outgoing.headers.push_back(asked.at("header"));
  try {
    const outbound::Response response = outbound::fetch(outgoing, responder.stop_token());
    reply(responder, {{"status", response.status}, {"body", response.body}});
  } catch (const outbound::Failed& error) {
    reply(responder, {{"fault", error.what()}});
  }
}

void serve(const config::Settings& settings) {
  const app::Interruption interruption(app::Interruption::Hangup::stops);
  mcp::sample::ThreadedSample sample;
  std::list<std::jthread> threads;
  const auto apart = [&](auto* handle) {
    return [&threads, handle](RouteRequest request, Responder responder) {
      threads.emplace_back(handle, std::move(request), std::move(responder));
    };
  };
  Options options;
  options.port = 0;
  options.idle_timeout = settings.server.idle_timeout;
  options.tls_cert = settings.server.tls_cert;
  options.tls_key = settings.server.tls_key;
  options.authenticator = std::make_shared<identity::Authenticator>(settings);
  options.on_refused = [](auto reason, auto peer) {
    log::info(fmt::format("refused [{}] {}", peer, reason));
  };
  options.routes = {
      {"POST", "/describe/", true, describe},
      {"GET", "/download/", false, apart(download)},
      {"POST", "/forward", false, apart(forward)},
      {"GET", "/forget", false, [](const RouteRequest&, const Responder&) {}},
      {"GET", "/split", false,
       [](const RouteRequest&, const Responder& to) {
         to.begin({{"A", "1\r\nB: 2"}});
       }},
  };
  Server server(sample.service, options, [] { return Readiness{true, "{}"}; });
  const std::stop_callback on_signal(interruption.token(), [&] { server.stop(); });
  log::info("listening on " + server.url());
  server.run();
}

}  // namespace
}  // namespace sluice::http

int main(int argc, char** argv) try {
  if (argc < 3) return 2;
  sluice::http::serve(sluice::config::load(argv[2]));
  return 0;
} catch (const std::exception& error) {
  sluice::log::error(error.what());
  return 1;
}
