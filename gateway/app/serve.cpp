#include <fmt/core.h>
#include <sys/resource.h>

#include <cstdio>
#include <future>
#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/installation.hpp"
#include "app/interruption.hpp"
#include "app/reloader.hpp"
#include "base/log.hpp"
#include "http/server.hpp"
#include "mcp/stdio.hpp"
#include "service/gateway.hpp"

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

/// Anyone may ask, so it gives no reasons; the log has them.
http::Readiness readiness_of(const tools::Databases& databases) {
  bool any_up = false, required_up = true;
  Json sources = Json::object();
  for (const tools::Database& database : databases) {
    const source::Health health = database.source().health();
    any_up |= health.is_up();
    required_up &= health.is_up() || !database.settings().required;
    sources[database.settings().name] = health.status();
  }
  const bool ready = any_up && required_up;
  return {ready, Json{{"ready", ready}, {"sources", sources}}.dump()};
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
  const config::ServerSettings& options = settings.server;
  if (!http::is_loopback(options.host) && !options.allow_anonymous) {
    throw std::runtime_error(
        fmt::format("listening on {} would let anyone who can reach it query the databases. Listen on "
                    "127.0.0.1 or, if the network "
                    "or a proxy decides who may connect, set allow_anonymous = true under [server] or pass "
                    "--allow-anonymous",
                    options.host));
  }
  Interruption interruption(hangup_for(target));
  // Each client and each connection takes a descriptor, and the usual soft limit is 1,024.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  const auto all_drivers = drivers_for(options);
  if (!options.driver_dirs.empty()) all_drivers->all();  // So that a bad file is reported now.
  service::Gateway gateway(settings, all_drivers, /*probing=*/true);
  http::Server server(gateway,
                      {.host = options.host,
                       .port = options.port,
                       .allowed_origins = options.allowed_origins,
                       .allowed_hosts = options.allowed_hosts,
                       .max_body = options.max_body,
                       .idle_timeout = options.idle_timeout,
                       .threads = options.threads},
                      [&] { return readiness_of(gateway.snapshot()->everything().databases); });
  const Reloader reloader(target, start.stamps, gateway, interruption, [](const config::Settings&) {});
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
  const Reloader reloader(target, start.stamps, gateway, interruption);
  // A .prp file's connection is reported at start-up, but the client does not wait for it.
  const std::future<void> tried = settings.from_prp ? try_connections(gateway) : std::future<void>();
  mcp::serve_stdio(gateway, std::move(caller), interruption.token());
  if (tried.valid()) tried.wait_for(500ms);
  return 0;
}

}  // namespace sluice::app
