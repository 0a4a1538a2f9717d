#include "login.hpp"

#include <cstdlib>
#include <map>
#include <sluice/url.hpp>
#include <vector>

namespace sluice::postgres {
namespace {

using Options = std::map<std::string, std::string>;

/// `ssl=true` asks for TLS, and so does naming a certificate, but libpq's default would settle for plain
/// text.
void choose_tls_mode(Options& options) {
  const auto ssl = options.extract("ssl");
  if (ssl && ssl.mapped() != "true" && ssl.mapped() != "false")
    throw sdk::Failure{"ssl must be true or false"};
  const bool demanded = ssl && ssl.mapped() == "true";
  if (const auto mode = options.find("sslmode"); mode != options.end()) {
    if (demanded && (mode->second == "disable" || mode->second == "allow" || mode->second == "prefer")) {
      throw sdk::Failure{"ssl=true asks for TLS, but sslmode allows plain text"};
    }
  } else if (const char* inherited = std::getenv("PGSSLMODE");
             inherited && std::string_view(inherited).starts_with("verify")) {
    options["sslmode"] = inherited;
  } else if (const auto root = options.find("sslrootcert"); root != options.end()) {
    options["sslmode"] = root->second == "system" ? "verify-full" : "verify-ca";
  } else if (demanded || options.contains("sslcert")) {
    options["sslmode"] = "require";
  } else if (ssl) {
    options["sslmode"] = "disable";
  }
}

Options options_of(const sluice_login& login) {
  const sdk::ServerUrl url(login);
  // The server's settings are not given here, because PgBouncer refuses or drops them.
  Options options = {
      {"user", url.user},
      {"password", url.password},
      {"dbname", url.database},
      {"fallback_application_name", "sluice"},
      {"connect_timeout", std::to_string((login.connect_timeout_ms + 999) / 1000)},
  };
  for (const auto& address : url.addresses) {
    const char* separator = &address == url.addresses.data() ? "" : ",";
    options["host"] += separator + address.host;
    options["port"] += separator + address.port;
  }
  for (const auto& [name, value] : url.options) {
    options[name] = value;
  }
  options["client_encoding"] = "UTF8";

  for (const char* file : {"passfile", "sslcert", "sslcrl", "sslcrldir", "sslkey", "sslrootcert"}) {
    const auto found = options.find(file);
    if (found == options.end() || found->second.empty() || found->second == "system") continue;
    found->second = sdk::path_from(login, found->second);
  }
  choose_tls_mode(options);
  return options;
}

}  // namespace

Link log_in(const sluice_login& login) {
  const Options options = options_of(login);
  std::vector<const char*> names, values;
  for (const auto& [name, value] : options) {
    names.push_back(name.c_str());
    values.push_back(value.c_str());
  }
  names.push_back(nullptr);
  values.push_back(nullptr);
  Link link(PQconnectdbParams(names.data(), values.data(), /*expand_dbname=*/0));
  if (PQstatus(link.get()) != CONNECTION_OK) throw sdk::Failure{complaint(link.get())};
  return link;
}

std::string complaint(const PGconn* link) {
  std::string line;
  for (std::string_view rest = PQerrorMessage(link); !rest.empty();) {
    const std::string_view part = sdk::take_until(rest, '\n');
    // The indented lines are general advice, and a second attempt without TLS often fails like the first.
    if (part.starts_with('\t') || line.find(part) != std::string::npos) continue;
    line += line.empty() ? "" : "; ";
    line += part;
  }
  return line;
}

}  // namespace sluice::postgres
