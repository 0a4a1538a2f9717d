#include "engines/mysql_url.hpp"

#include <cctype>
#include <optional>

namespace sluice::mysql {
namespace {

/// Clients disagree on whether it is ssl-mode, ssl_mode or sslMode.
std::string letters_of(std::string_view word) {
  std::string letters;
  for (const unsigned char c : word) {
    if (c != '-' && c != '_') letters += static_cast<char>(std::tolower(c));
  }
  return letters;
}

using Tls = Url::Tls;
using enum Url::TlsOption;

struct TlsName {
  std::string_view name;
  Url::TlsOption option;
  bool is_path;
};

constexpr TlsName tls_names[] = {
    {"sslca", ca, true},
    {"sslcapath", ca_path, true},
    {"sslcert", cert, true},
    {"sslkey", key, true},
    {"sslcrl", crl, true},
    {"sslcipher", cipher, false},
    {"tlsversion", version, false},
};

Tls tls_named(const std::string& mode) {
  if (mode == "disabled" || mode == "disable" || mode == "false") return Tls::disabled;
  if (mode == "preferred" || mode == "prefer") return Tls::preferred;
  if (mode == "required" || mode == "require" || mode == "true") return Tls::required;
  if (mode == "verifyca") return Tls::verify_ca;
  if (mode == "verifyidentity" || mode == "verifyfull") return Tls::verify_identity;
  throw sdk::Failure{"ssl-mode must be disabled, preferred, required, verify-ca or verify-identity"};
}

}  // namespace

Url::Url(const sluice_login& login)
    : ServerUrl(login), timeout_seconds((login.connect_timeout_ms + 999) / 1000) {
  if (addresses.size() > 1) throw sdk::Failure{"a MySQL URL can name only one host"};
  if (addresses[0].host.starts_with('/')) socket = addresses[0].host;

  std::optional<Tls> mode;
  for (const auto& [written, value] : options) {
    const std::string name = letters_of(written);
    if (const auto* known = std::ranges::find(tls_names, name, &TlsName::name);
        known != std::end(tls_names)) {
      tls_options[known->option] = known->is_path ? sdk::path_from(login, value) : value;
    } else if (name == "sslmode" || name == "ssl") {
      mode = std::max(mode.value_or(Tls::disabled), tls_named(letters_of(value)));
    } else if (name == "socket" || name == "unixsocket") {
      socket = sdk::path_from(login, value);
    } else if (name == "connecttimeout") {
      const char* end = value.data() + value.size();
      if (value.empty() || std::from_chars(value.data(), end, timeout_seconds).ptr != end) {
        throw sdk::Failure{"connect-timeout must be a whole number of seconds"};
      }
    } else if (name == "compress") {
      compress = value != "0" && letters_of(value) != "false";
    } else if (name == "timezone") {
      time_zone = value;
    } else if (name != "charset" || !letters_of(value).starts_with("utf8")) {
      throw sdk::Failure{
          "the URL option '" + written +
          "' is not one of ssl-mode, ssl-ca, ssl-capath, ssl-cert, ssl-key, ssl-crl, ssl-cipher, "
          "tls-version, socket, connect-timeout, compress and time-zone"};
    }
  }
  if (const auto versions = tls_options.find(version); versions != tls_options.end()) {
    for (std::string_view rest = versions->second; !rest.empty();) {
      const std::string_view one = sdk::take_until(rest, ',');
      if (one != "TLSv1.2" && one != "TLSv1.3" && one != "TLSv1.1" && one != "TLSv1.0" && one != "TLSv1") {
        throw sdk::Failure{"tls-version must be a list such as TLSv1.2,TLSv1.3"};
      }
    }
  }
  if (tls_options.contains(ca) || tls_options.contains(ca_path)) {
    tls = mode.value_or(Tls::verify_ca);
    if (tls == Tls::required) tls = Tls::verify_ca;
  } else {
    tls = mode.value_or(!tls_options.empty() ? Tls::required
                        : socket.empty()     ? Tls::preferred
                                             : Tls::disabled);
  }
}

void require_tls_offer(const Url& url, const std::function<void(const Url&)>& log_in) {
  if (url.tls != Tls::required) return;
  Url checking = url;
  checking.tls = Tls::verify_identity;
  try {
    log_in(checking);
  } catch (const sdk::Failure& failure) {
    if (failure.message.find("certificate") == std::string::npos) throw;
  }
}

}  // namespace sluice::mysql
