#pragma once

#include <mysql.h>

#include <map>
#include <sluice/url.hpp>
#include <string>

namespace sluice::mysql {

using Link = sdk::Owned<MYSQL, mysql_close>;

/// A checked URL. It is kept, because a statement can only be cancelled from a second connection.
class Login {
 public:
  explicit Login(const sluice_login& login);

  Link connect() const;

  /// Empty if the server's own is to be used.
  const std::string& time_zone() const { return time_zone_; }

 private:
  enum class Tls { disabled, preferred, required, verify_ca, verify_identity };

  static Tls tls_named(const std::string& mode);

  sdk::ServerUrl url_;
  Tls tls_ = Tls::preferred;
  std::map<mysql_option, std::string> tls_options_;
  std::string socket_, time_zone_;
  unsigned timeout_seconds_;
  bool compress_ = false;
};

}  // namespace sluice::mysql
