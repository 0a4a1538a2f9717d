#include "login.hpp"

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

struct TlsOption {
  std::string_view name;
  mysql_option option;
  bool is_path;
};

constexpr TlsOption tls_options[] = {
    {"sslca", MYSQL_OPT_SSL_CA, true},          {"sslcapath", MYSQL_OPT_SSL_CAPATH, true},
    {"sslcert", MYSQL_OPT_SSL_CERT, true},      {"sslkey", MYSQL_OPT_SSL_KEY, true},
    {"sslcrl", MYSQL_OPT_SSL_CRL, true},        {"sslcipher", MYSQL_OPT_SSL_CIPHER, false},
    {"tlsversion", MYSQL_OPT_TLS_VERSION, false},
};

}  // namespace

Login::Tls Login::tls_named(const std::string& mode) {
  if (mode == "disabled" || mode == "disable" || mode == "false") return Tls::disabled;
  if (mode == "preferred" || mode == "prefer") return Tls::preferred;
  if (mode == "required" || mode == "require" || mode == "true") return Tls::required;
  if (mode == "verifyca") return Tls::verify_ca;
  if (mode == "verifyidentity" || mode == "verifyfull") return Tls::verify_identity;
  throw sdk::Failure{"ssl-mode must be disabled, preferred, required, verify-ca or verify-identity"};
}

Login::Login(const sluice_login& login) : url_(login), timeout_seconds_((login.connect_timeout_ms + 999) / 1000) {
  if (url_.addresses.size() > 1) throw sdk::Failure{"a MySQL URL can name only one host"};
  if (url_.addresses[0].host.starts_with('/')) socket_ = url_.addresses[0].host;

  std::optional<Tls> mode;
  for (const auto& [written, value] : url_.options) {
    const std::string name = letters_of(written);
    if (const auto* tls = std::ranges::find(tls_options, name, &TlsOption::name); tls != std::end(tls_options)) {
      tls_options_[tls->option] = tls->is_path ? sdk::path_from(login, value) : value;
    } else if (name == "sslmode" || name == "ssl") {
      mode = std::max(mode.value_or(Tls::disabled), tls_named(letters_of(value)));
    } else if (name == "socket" || name == "unixsocket") {
      socket_ = sdk::path_from(login, value);
    } else if (name == "connecttimeout") {
      const char* end = value.data() + value.size();
      if (value.empty() || std::from_chars(value.data(), end, timeout_seconds_).ptr != end) {
        throw sdk::Failure{"connect-timeout must be a whole number of seconds"};
      }
    } else if (name == "compress") {
      compress_ = value != "0" && letters_of(value) != "false";
    } else if (name == "timezone") {
      time_zone_ = value;
    } else if (name != "charset" || !letters_of(value).starts_with("utf8")) {
      throw sdk::Failure{"the URL option '" + written +
                         "' is not one of ssl-mode, ssl-ca, ssl-capath, ssl-cert, ssl-key, ssl-crl, ssl-cipher, "
                         "tls-version, socket, connect-timeout, compress and time-zone"};
    }
  }
  if (tls_options_.contains(MYSQL_OPT_SSL_CA) || tls_options_.contains(MYSQL_OPT_SSL_CAPATH)) {
    tls_ = mode.value_or(Tls::verify_ca);
    if (tls_ == Tls::required) tls_ = Tls::verify_ca;
  } else {
    tls_ = mode.value_or(!tls_options_.empty() ? Tls::required : socket_.empty() ? Tls::preferred : Tls::disabled);
  }
}

Link Login::connect() const {
  Link link(mysql_init(nullptr));
  if (!link) throw std::bad_alloc();
  const auto set = [&](mysql_option option, const void* value) { mysql_options(link.get(), option, value); };
  const my_bool yes = 1;
  const unsigned no = 0;
  const unsigned protocol = socket_.empty() ? MYSQL_PROTOCOL_TCP : MYSQL_PROTOCOL_SOCKET;
  set(MYSQL_OPT_PROTOCOL, &protocol);
  set(MYSQL_OPT_CONNECT_TIMEOUT, &timeout_seconds_);
  set(MYSQL_OPT_LOCAL_INFILE, &no);
  set(MYSQL_SET_CHARSET_NAME, "utf8mb4");
  if (compress_) set(MYSQL_OPT_COMPRESS, nullptr);
  if (tls_ != Tls::disabled) {
    set(MYSQL_OPT_SSL_ENFORCE, &yes);
    for (const auto& [option, value] : tls_options_) set(option, value.c_str());
  }
  // The library has one switch for the issuer and the host name, so verify-ca checks both.
  const my_bool verify = tls_ >= Tls::verify_ca ? 1 : 0;
  set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verify);
  mysql_optionsv(link.get(), MYSQL_OPT_CONNECT_ATTR_ADD, "program_name", "sluice");

  const auto& [host, port] = url_.addresses[0];
  const bool connected = mysql_real_connect(
      link.get(), host.empty() || !socket_.empty() ? "localhost" : host.c_str(), url_.user.c_str(),
      url_.password.c_str(), url_.database.empty() ? nullptr : url_.database.c_str(),
      port.empty() ? 0 : static_cast<unsigned>(std::stoul(port)), socket_.empty() ? nullptr : socket_.c_str(), 0);
  if (!connected) throw sdk::Failure{mysql_error(link.get())};
  // Despite its name, MYSQL_OPT_SSL_ENFORCE goes on in plain text if the server has no TLS.
  if (tls_ >= Tls::required && !mysql_get_ssl_cipher(link.get())) {
    throw sdk::Failure{"the URL asks for TLS, but the server does not offer it"};
  }
  return link;
}

}  // namespace sluice::mysql
