#include <malloc.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "app/commands.hpp"
#include "base/log.hpp"
#include "base/text.hpp"

namespace sluice::app {
namespace {

constexpr int bad_usage = 2;

constexpr const char* about_target = "A .toml or .prp file, a database URL, or a SQLite file";

constexpr const char* examples = R"(Examples:
  sluice demo
  sluice serve postgres://app@localhost/shop
  sluice stdio shop.db
  sluice call sluice.toml run_query '{"sql": "SELECT count(*) FROM invoice"}'
  sluice Salesforce.prp        the same as: sluice stdio Salesforce.prp)";

/// The parser's own complaint repeats stray arguments, and one may be a URL with a password.
std::string complaint(const CLI::App* /*program*/, const CLI::Error& error) {
  const bool has_secret = std::string_view(error.what()).find_first_of("@=") != std::string_view::npos;
  return std::string("sluice: ") + (has_secret ? "an argument is not expected here" : error.what()) +
         "\nTry 'sluice --help'.\n";
}

/// Before any other thread starts.
void prepare_process() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // A client library has OpenSSL read this bundle for each connection, which takes 40 ms, and MySQL needs a
  // new connection for each cancel. Where it is, the same certificates are also found one by one, when they
  // are needed.
  if (access("/usr/lib/ssl/certs/ca-certificates.crt", R_OK) == 0 && !std::getenv("SSL_CERT_DIR")) {
    setenv("SSL_CERT_FILE", "/dev/null", /*replace=*/0);
  }
  // Left to itself, the allocator learns from one huge row to keep such buffers for good.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 2 << 20);
}

int run(std::vector<std::string> arguments) {
  if (arguments.size() == 1 && to_lower(arguments[0]).ends_with(".prp"))
    arguments.insert(arguments.begin(), "stdio");

  CLI::App program("Sluice serves SQL databases to AI agents over MCP.", "sluice");
  program.set_version_flag("--version", "sluice " SLUICE_VERSION);
  program.failure_message(complaint);
  program.require_subcommand(0, 1);

  Target target;
  std::string tool, json = "{}", approval_id;
  bool reject = false;
  const auto command = [&](const char* name, const char* description) {
    CLI::App* added = program.add_subcommand(name, description);
    added->add_option("TARGET", target.name, about_target)->required();
    return added;
  };
  CLI::App* serving = command("serve", "Serve MCP over HTTP on /mcp, with /healthz and /readyz");
  CLI::App* piping = command("stdio", "Serve MCP on standard input and output");
  CLI::App* calling = command("call", "Call one tool and print its result; exit 1 if it fails");
  CLI::App* checking = command("check", "Check the settings and connect to each source; exit 1 if one fails");
  CLI::App* approving = command("approve", "List the writes that wait for approval, or decide one");
  CLI::App* keying = program.add_subcommand("key", "Make an API key, and print the lines for the settings");
  CLI::App* listing = program.add_subcommand("drivers", "List the drivers that load");
  CLI::App* showing =
      program.add_subcommand("demo", "Serve a sample shop, and print the settings for MCP clients");
  for (CLI::App* server : {serving, showing}) {
    server
        ->add_option("--listen", target.listen,
                     "Where to listen; 127.0.0.1:8808 by default, and port 0 takes a free one")
        ->type_name("HOST:PORT");
  }
  serving->add_flag("--allow-anonymous", target.allow_anonymous,
                    "Let callers in without a key, also beyond loopback");
  for (CLI::App* local : {piping, calling, approving})
    local->add_option("--user", target.user, "Have only the rights of this user of the settings")
        ->type_name("NAME");
  calling->add_option("TOOL", tool, "Such as get_tables, schema_context or run_query")->required();
  calling->add_option("JSON", json, "The arguments, as an object; - reads them from standard input");
  CLI::Option* id = approving->add_option("ID", approval_id, "The request to show and approve");
  approving->add_flag("--reject", reject, "Reject it instead")->needs(id);
  keying->add_option("NAME", target.user, "The user whose key it is");
  listing->add_option("TARGET", target.name, "A settings file, for its driver_dirs");
  program.footer(examples);

  try {
    program.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : bad_usage;
  }
  if (program.get_subcommands().empty()) {
    std::cerr << program.help();
    return bad_usage;
  }
  if (*showing) return demo(target.listen);
  if (*keying) return key(target.user);
  if (*serving) return serve(target);
  if (*piping) return stdio(target);
  log::only_errors();
  if (*calling) return call(target, tool, json);
  if (*approving) return approve(target, approval_id, reject);
  if (*checking) return check(target);
  return drivers(target.name.empty() ? config::ServerSettings() : target.load().server);
}

}  // namespace
}  // namespace sluice::app

int main(int count, char** arguments) {
  sluice::app::prepare_process();
  int status = 1;
  try {
    status = sluice::app::run({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::cerr << "sluice: " << error.what() << '\n';
  }
  // A thread may still wait inside a client library for a server that does not answer. Exit handlers would
  // pull that library away from under it.
  std::cout.flush();
  std::fflush(nullptr);
  sluice::log::flush(std::chrono::milliseconds(200));
  std::_Exit(status);
}
