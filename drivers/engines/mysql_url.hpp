#pragma once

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

}  // namespace sluice::mysql
