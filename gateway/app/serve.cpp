#include <fmt/core.h>
#include <sys/resource.h>

#include <cstdio>
#include <future>
#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/export_files.hpp"
#include "app/export_links.hpp"
#include "app/installation.hpp"
#include "app/interruption.hpp"
#include "app/reloader.hpp"
#include "base/address.hpp"
#include "base/log.hpp"
#include "config/values.hpp"
#include "http/server.hpp"
#include "identity/authenticator.hpp"
#include "mcp/stdio.hpp"
#include "service/gateway.hpp"
#include "state/callback.hpp"

namespace sluice::app {
namespace {

using namespace std::chrono_literals;

/// Each source logs how it went.
std::future<void> try_connections(service::Gateway& gateway) {
  const auto tried = std::make_shared<std::promise<void>>();
  std::future<void> future = tried->get_future();
  tools::probe_all(gateway.snapshot()->everything().databases, source::Duration::max(),
                   [tried] { tried->set_value(); });
  return future;
}

/// Anyone may ask, so it gives no reasons, and names the sources only where anyone may list them.
http::Readiness readiness_of(const service::Snapshot& snapshot) {
  bool any_up = false, required_up = true;
  Json sources = Json::object();
  for (const tools::Database& database : snapshot.everything().databases) {
    const source::Health health = database.source().health();
    any_up |= health.is_up();
    required_up &= health.is_up() || !database.settings().required;
    sources[database.settings().name] = health.status();
  }
  const bool ready = any_up && required_up;
  Json body = {{"ready", ready}};
  if (!snapshot.settings.identifies_callers() && snapshot.settings.roles.empty()) body["sources"] = sources;
  return {ready, body.dump()};
}

void check_exposure(const config::Settings& settings) {
  const config::ServerSettings& server = settings.server;
  if (is_loopback(server.host)) return;
  if (!settings.identifies_callers() && !server.allow_anonymous) {
    throw std::runtime_error(
        fmt::format("listening on {} would let anyone who can reach it query the databases. Add users "
                    "(`sluice key` makes one) or "
                    "[oauth], or listen on 127.0.0.1. If the network or a proxy decides who may connect, set "
                    "allow_anonymous = true under [server] or pass --allow-anonymous",
                    server.host));
  }
  if (settings.identifies_callers() && server.tls_cert.empty() &&
      config::scheme_of(server.public_url) != "https")
    log::warning(
        "keys and tokens cross the network in plain text; set tls_cert and tls_key, or public_url if a proxy "
        "adds TLS");
}

http::Options options_for(const config::Settings& settings, service::Gateway& gateway) {
  const config::ServerSettings& server = settings.server;
  std::vector<std::string> hosts = server.allowed_hosts;
  if (!server.public_url.empty() && (is_loopback(server.host) || !hosts.empty()))
    hosts.push_back(config::host_of(server.public_url));
  const auto record_refusal = [&gateway](std::string_view reason, std::string_view peer) {
    gateway.store().trail().record(
        {.time = state::now(),
         .caller = "anonymous",
         .outcome = std::string(name_of(ErrorCode::access_denied)),
         .error = peer.empty() ? std::string(reason) : fmt::format("{} (from {})", reason, peer)});
  };
  return {.host = server.host,
          .port = server.port,
          .allowed_origins = server.allowed_origins,
          .allowed_hosts = std::move(hosts),
          .max_body = server.max_body,
          .idle_timeout = server.idle_timeout,
          .threads = server.threads,
          .tls_cert = server.tls_cert,
          .tls_key = server.tls_key,
          .authenticator = std::make_shared<identity::Authenticator>(settings),
          .on_refused = record_refusal,
          .routes = {state::callback_route(gateway.store()), download_route(gateway)}};
}

Interruption::Hangup hangup_for(const Target& target) {
  return target.is_settings_file() ? Interruption::Hangup::reloads : Interruption::Hangup::stops;
}

/// The settings that a server starts with.
struct Start {
  explicit Start(const Target& target) : stamps(target.stamps()), settings(target.load()) {
    if (!settings.server.log_file.empty()) log::write_to(settings.server.log_file);
  }

  std::vector<FileStamp> stamps;
  config::Settings settings;
};

int serve_http(const Target& target, const Start& start, void (*on_listening)(const std::string& url)) {
  const config::Settings& settings = start.settings;
  check_exposure(settings);
  Interruption interruption(hangup_for(target));
  // Each client and each connection takes a descriptor, and the usual soft limit is 1,024.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  const auto all_drivers = drivers_for(settings.server);
  if (!settings.server.driver_dirs.empty()) all_drivers->all();  // So that a bad file is reported now.
  service::Gateway gateway(settings, all_drivers, /*probing=*/true);
  gateway.set_outlet(link_outlet());
  const http::Options options = options_for(settings, gateway);
  http::Server server(gateway, options, [&] { return readiness_of(*gateway.snapshot()); });
  const Reloader reloader(target, start.stamps, gateway, interruption,
                          [&](const config::Settings& next) { options.authenticator->update(next); });
  const std::stop_callback on_signal(interruption.token(), [&] { server.stop(); });
  try_connections(gateway).wait_for(200ms);  // So that the first /readyz is usually the true one.
  log::info("listening on " + server.url());
  on_listening(server.url());
  server.run();
  log::info("shutting down");
  return 0;
}

void print_client_settings(const std::string& url) {
  fmt::print(R"(
Sluice is serving a sample shop at {0}

Claude Code:
  claude mcp add --transport http sluice {0}

Cursor, in .cursor/mcp.json:
  {{"mcpServers": {{"sluice": {{"url": "{0}"}}}}}}

VS Code, in .vscode/mcp.json:
  {{"servers": {{"sluice": {{"type": "http", "url": "{0}"}}}}}}

Then ask: "Which five customers spent the most in 2025?" Ctrl+C stops the server.
)",
             url);
  std::fflush(stdout);
}

}  // namespace

int serve(const Target& target) {
  return serve_http(target, Start(target), [](const std::string&) {});
}

int demo(const std::string& listen) {
  const Target target = {demo_database(), listen};
  Start start(target);
  start.settings.sources[0].description = "A sample shop: customers, products and invoices of 2024 and 2025";
  return serve_http(target, start, print_client_settings);
}

int stdio(const Target& target) {
  const Start start(target);
  const config::Settings& settings = start.settings;
  Caller caller = target.caller_in(settings);
  Interruption interruption(hangup_for(target));
  service::Gateway gateway(settings, drivers_for(settings.server), /*probing=*/false);
  gateway.set_outlet(file_outlet(interruption.token()));
  const Reloader reloader(target, start.stamps, gateway, interruption);
  // A .prp file's connection is reported at start-up, but the client does not wait for it.
  const std::future<void> tried = settings.from_prp ? try_connections(gateway) : std::future<void>();
  mcp::serve_stdio(gateway, std::move(caller), interruption.token());
  if (tried.valid()) tried.wait_for(500ms);
  return 0;
}

}  // namespace sluice::app
