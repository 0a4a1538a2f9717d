#pragma once

#include <functional>
#include <map>
#include <sluice/url.hpp>
#include <string>

namespace sluice::mysql {

/// A checked `mysql://` URL.
struct Url : sdk::ServerUrl {
  enum class Tls { disabled, preferred, required, verify_ca, verify_identity };
  enum class TlsOption { ca, ca_path, cert, key, crl, cipher, version };

  explicit Url(const sluice_login& login);

  Tls tls = Tls::preferred;
  std::map<TlsOption, std::string> tls_options;
  std::string socket;     ///< If not empty, it is used instead of the host.
  std::string time_zone;  ///< Empty for the server's own.
  unsigned timeout_seconds;
  bool compress = false;
};

/// The client libraries log in without TLS if the server has none, unless they are to check its certificate.
/// So for `required` this calls `log_in` once with the check on, and throws its failure unless that is about
/// the certificate.
void require_tls_offer(const Url& url, const std::function<void(const Url&)>& log_in);

}  // namespace sluice::mysql
