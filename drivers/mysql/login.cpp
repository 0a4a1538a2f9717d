#include "login.hpp"

#include <array>

namespace sluice::mysql {
namespace {

/// In the order of Url::TlsOption.
constexpr std::array tls_options = {MYSQL_OPT_SSL_CA,     MYSQL_OPT_SSL_CAPATH, MYSQL_OPT_SSL_CERT,
                                    MYSQL_OPT_SSL_KEY,    MYSQL_OPT_SSL_CRL,    MYSQL_OPT_SSL_CIPHER,
                                    MYSQL_OPT_TLS_VERSION};

}  // namespace

Link log_in(const Url& url) {
  Link link(mysql_init(nullptr));
  if (!link) throw std::bad_alloc();
  const auto set = [&](mysql_option option, const void* value) { mysql_options(link.get(), option, value); };
  const my_bool yes = 1;
  const unsigned no = 0;
  const unsigned protocol = url.socket.empty() ? MYSQL_PROTOCOL_TCP : MYSQL_PROTOCOL_SOCKET;
  set(MYSQL_OPT_PROTOCOL, &protocol);
  set(MYSQL_OPT_CONNECT_TIMEOUT, &url.timeout_seconds);
  set(MYSQL_OPT_LOCAL_INFILE, &no);
  set(MYSQL_SET_CHARSET_NAME, "utf8mb4");
  if (url.compress) set(MYSQL_OPT_COMPRESS, nullptr);
  if (url.tls != Url::Tls::disabled) {
    set(MYSQL_OPT_SSL_ENFORCE, &yes);
    for (const auto& [option, value] : url.tls_options)
      set(tls_options.at(static_cast<std::size_t>(option)), value.c_str());
  }
  // The library has one switch for the issuer and the host name, so verify-ca checks both.
  const my_bool verify = url.tls >= Url::Tls::verify_ca ? 1 : 0;
  set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verify);
  mysql_optionsv(link.get(), MYSQL_OPT_CONNECT_ATTR_ADD, "program_name", "sluice");

  const auto& [host, port] = url.addresses[0];
  const bool connected = mysql_real_connect(
      link.get(), host.empty() || !url.socket.empty() ? "localhost" : host.c_str(), url.user.c_str(),
      url.password.c_str(), url.database.empty() ? nullptr : url.database.c_str(),
      port.empty() ? 0 : static_cast<unsigned>(std::stoul(port)),
      url.socket.empty() ? nullptr : url.socket.c_str(), CLIENT_FOUND_ROWS);
  if (!connected) throw sdk::Failure{mysql_error(link.get())};
  // Despite its name, MYSQL_OPT_SSL_ENFORCE goes on in plain text if the server has no TLS.
  if (url.tls >= Url::Tls::required && !mysql_get_ssl_cipher(link.get())) {
    throw sdk::Failure{"the URL asks for TLS, but the server does not offer it"};
  }
  return link;
}

}  // namespace sluice::mysql
