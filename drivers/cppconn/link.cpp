#include "link.hpp"

#include <cppconn/driver.h>
#include <cppconn/resultset_metadata.h>

#include <array>

#include "engines/mysql.hpp"

namespace sluice::cppconn {
namespace {

using Tls = mysql::Url::Tls;

/// In the order of Url::TlsOption.
constexpr std::array tls_options = {"sslCA",  "sslCAPath", "sslCert",        "sslKey",
                                    "sslCRL", "sslCipher", "OPT_TLS_VERSION"};

/// The connector makes its driver on first use, without a lock.
sql::Driver& connector() {
  static sql::Driver& driver = *get_driver_instance();
  return driver;
}

auto translated(const auto& action) {
  try {
    return action();
  } catch (const sql::SQLException& error) {
    throw failure(error);
  }
}

void set_address(sql::ConnectOptionsMap& options, const mysql::Url& url) {
  const auto& [host, port] = url.addresses[0];
  if (!url.socket.empty()) {
    options["hostName"] = "unix://" + url.socket;
    return;
  }
  // In brackets, no part of the host is taken for a port or a database.
  options["hostName"] = "tcp://[" + (host.empty() ? "localhost" : host) + ']';
  options["port"] = port.empty() ? 3306 : std::stoi(port);
}

void set_tls(sql::ConnectOptionsMap& options, const mysql::Url& url) {
  if (url.tls == Tls::disabled) return;
  options["sslEnforce"] = true;
  // There is one switch for the issuer and the host name, so verify-ca checks both.
  options["sslVerify"] = url.tls >= Tls::verify_ca;
  for (const auto& [option, value] : url.tls_options) {
    options[tls_options.at(static_cast<std::size_t>(option))] = value;
  }
}

}  // namespace

std::string connector_version() {
  return "Connector/C++ " + std::to_string(connector().getMajorVersion()) + '.' +
         std::to_string(connector().getMinorVersion()) + '.' + std::to_string(connector().getPatchVersion());
}

sdk::Failure failure(const sql::SQLException& error) {
  const int code = error.getErrorCode();
  // An error without a number is the connector's own, and leaves the session in an unknown state.
  return {.message = error.what(),
          .kind = code == 0 ? SLUICE_ERROR_BROKEN : mysql::error_kind(code, error.getSQLState()),
          .sqlstate = error.getSQLState(),
          .vendor_code = code};
}

Link::Link(const mysql::Url& url, unsigned patience_seconds) {
  sql::ConnectOptionsMap options;
  options["userName"] = url.user;
  options["password"] = url.password;
  if (!url.database.empty()) options["schema"] = url.database;
  options["OPT_CHARSET_NAME"] = "utf8mb4";
  options["characterSetResults"] = "utf8mb4";
  options["OPT_CONNECT_TIMEOUT"] = static_cast<int>(url.timeout_seconds);
  options["OPT_READ_TIMEOUT"] = static_cast<int>(patience_seconds);
  options["OPT_WRITE_TIMEOUT"] = static_cast<int>(patience_seconds);
  options["OPT_RECONNECT"] = false;
  options["OPT_LOCAL_INFILE"] = 0;
  options["CLIENT_FOUND_ROWS"] = true;
  options["CLIENT_COMPRESS"] = url.compress;
  set_address(options, url);
  set_tls(options, url);
  translated([&] {
    connection_.reset(connector().connect(options));
    statement_.reset(connection_->createStatement());
    statement_->setResultSetType(sql::ResultSet::TYPE_FORWARD_ONLY);
  });
  // Whatever it is told, the connector goes on in plain text if the server has no TLS.
  if (url.tls >= Tls::required) {
    const std::vector<Row> cipher = ask("SHOW SESSION STATUS LIKE 'Ssl_cipher'");
    if (cipher.empty() || cipher[0].at(1).empty()) {
      throw sdk::Failure{"the URL asks for TLS, but the server does not offer it"};
    }
  }
}

std::unique_ptr<sql::ResultSet> Link::start(std::string_view text) {
  return translated([&] {
    const bool has_rows = statement_->execute({text.data(), text.size()});
    return std::unique_ptr<sql::ResultSet>(has_rows ? statement_->getResultSet() : nullptr);
  });
}

bool Link::next(sql::ResultSet& rows) {
  return translated([&] {
    if (rows.next()) return true;
    // `next` says the same of an error as of the end. Asked for the result again, the statement throws the
    // connection's last error if there is one.
    const std::unique_ptr<sql::ResultSet> none(statement_->getResultSet());
    return false;
  });
}

std::vector<Row> Link::ask(std::string_view text) {
  std::vector<Row> answer;
  for (const auto rows = start(text); rows && next(*rows);) {
    Row& row = answer.emplace_back(rows->getMetaData()->getColumnCount());
    for (unsigned column = 0; column < row.size(); ++column) row[column] = rows->getString(column + 1);
  }
  return answer;
}

std::int64_t Link::rows_changed() {
  return static_cast<std::int64_t>(statement_->getUpdateCount());
}

}  // namespace sluice::cppconn
