#include "config/jdbc_url.hpp"

#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "config/jdbc_harmless.hpp"
#include "config/jdbc_options.hpp"
#include "config/text_file.hpp"
#include "config/url.hpp"
#include "config/values.hpp"

namespace sluice::config {
namespace {

using Setting = std::optional<std::string>;

/// A native URL, built one parameter at a time.
struct NativeUrl {
  std::string text;

  void add(std::string_view name, const Setting& value) {
    if (!value || value->empty()) return;
    text += text.find('?') == std::string::npos ? '?' : '&';
    text.append(name).append("=").append(percent_encoded(*value));
  }
};

struct JdbcAddress {
  std::string hosts;
  std::string database;
};

/// Reads `//[user[:password]@]hosts[/database]`, and moves the login there or in the options to the source.
JdbcAddress take_address(std::string_view text, JdbcOptions& options, SourceSettings& source) {
  text.remove_prefix(2);
  std::string_view login;
  if (const std::size_t at = text.rfind('@', text.find('/')); at != std::string_view::npos) {
    login = text.substr(0, at);
    text.remove_prefix(at + 1);
  }
  const std::string_view name = login.substr(0, login.find(':'));
  const std::string user = options.take("user").value_or(percent_decoded(name));
  const std::string password =
      options.take("password")
          .value_or(percent_decoded(login.substr(std::min(name.size() + 1, login.size()))));
  if (source.user.empty()) source.user = user;
  if (source.password.empty() && source.password_file.empty()) source.password = password;

  if (text.find_first_of(";=(@") != std::string_view::npos) {
    throw BadSettings("expected //host:port/database?name=value&name=value after the JDBC driver's name");
  }
  const std::string_view hosts = text.substr(0, text.find('/'));
  // With no host JDBC means TCP to localhost, where the native drivers would take a Unix socket.
  return {(hosts.empty() || hosts.starts_with(':') ? "localhost" : "") + std::string(hosts),
          percent_encoded(percent_decoded(text.substr(std::min(hosts.size() + 1, text.size()))))};
}

Setting postgres_ssl_mode(JdbcOptions& options) {
  const bool ssl = options.take_flag("ssl").value_or(false);
  const Setting ssl_means =
      options.take_choice("sslfactory", {{"org.postgresql.ssl.LibPQFactory", "verify-full"},
                                         {"org.postgresql.ssl.jdbc4.LibPQFactory", "verify-full"},
                                         {"org.postgresql.ssl.NonValidatingFactory", "require"}});
  Setting mode = options.take("sslmode");
  if (mode && !mode->empty()) return to_lower(*mode);
  return ssl ? Setting(ssl_means.value_or("verify-full")) : std::nullopt;
}

/// The server's command-line options, in which a backslash protects a space.
std::string postgres_server_options(JdbcOptions& options) {
  std::string result = options.take("options").value_or("");
  const std::string schema = options.take("currentSchema").value_or("");
  if (!schema.empty()) result += result.empty() ? "-c search_path=" : " -c search_path=";
  for (const char c : schema) {
    if (c == '\\' || static_cast<unsigned char>(c) <= ' ') result += '\\';
    result += c;
  }
  return result;
}

std::string postgres_url(std::string_view rest, JdbcOptions& options, SourceSettings& source) {
  constexpr JdbcOptions::Meaning same_meaning[] = {{"sslrootcert", "sslrootcert"},
                                                   {"sslcert", "sslcert"},
                                                   {"sslkey", "sslkey"},
                                                   {"sslpassword", "sslpassword"},
                                                   {"channelBinding", "channel_binding"},
                                                   {"kerberosServerName", "krbsrvname"},
                                                   {"ApplicationName", "application_name"},
                                                   {"connectTimeout", "connect_timeout"}};

  // "jdbc:postgresql:shop" and "jdbc:postgresql:/" name no host.
  const std::string slashes = rest.starts_with("//") ? "" : rest.starts_with('/') ? "//" : "///";
  const JdbcAddress address = take_address(slashes + std::string(rest), options, source);
  NativeUrl url{"postgres://" + address.hosts + "/" + address.database};
  url.add("sslmode", postgres_ssl_mode(options));
  for (const auto& [jdbc, native] : same_meaning) url.add(native, options.take(jdbc));
  url.add("options", postgres_server_options(options));
  url.add("gssencmode",
          options.take_choice(
              "gssEncMode",
              {{"disable", "disable"}, {"allow", "prefer"}, {"prefer", "prefer"}, {"require", "require"}}));
  url.add("target_session_attrs",
          options.take_choice("targetServerType", {{"any", "any"},
                                                   {"primary", "read-write"},
                                                   {"master", "read-write"},
                                                   {"secondary", "read-only"},
                                                   {"slave", "read-only"},
                                                   {"preferSecondary", "prefer-standby"},
                                                   {"preferSlave", "prefer-standby"}}));
  if (options.take_flag("readOnly").value_or(false)) source.read_only = true;
  options.drop(harmless_for_postgres);
  return url.text;
}

/// The three Java drivers give `useSSL=true` three meanings. In none of them is it allowed to end in plain
/// text.
Setting mysql_ssl_mode(JdbcOptions& options, bool mariadb_driver, bool connector_5) {
  const std::optional<bool> use = options.take_flag("useSSL");
  const bool require = options.take_flag("requireSSL").value_or(false);
  const std::optional<bool> verify = options.take_flag("verifyServerCertificate");
  const bool trust = options.take_flag("trustServerCertificate").value_or(false);
  const bool any_host = options.take_flag("disableSslHostnameVerification").value_or(false);
  Setting mode = options.take_choice("sslMode", {{"DISABLED", "disabled"},
                                                 {"PREFERRED", "preferred"},
                                                 {"REQUIRED", "required"},
                                                 {"VERIFY_CA", "verify-ca"},
                                                 {"VERIFY_IDENTITY", "verify-identity"},
                                                 {"disable", "disabled"},
                                                 {"trust", "required"},
                                                 {"verify-ca", "verify-ca"},
                                                 {"verify-full", "verify-identity"}});
  if (mode && !(mariadb_driver && use == true)) return mode;  // MariaDB's driver lets useSsl win.
  if (use == false && !require) return "disabled";
  if (!use && !require && verify != true) return std::nullopt;
  if (!verify.value_or(!trust && (mariadb_driver || connector_5))) return "required";
  return mariadb_driver && !any_host ? "verify-identity" : "verify-ca";
}

/// `serverTimezone` tells Java how to read times, and reaches the session only when that is asked for.
Setting mysql_time_zone(JdbcOptions& options) {
  const std::string old_name = options.take("serverTimezone").value_or("");
  const std::string for_java = options.take("connectionTimeZone").value_or(old_name);
  const bool forced = options.take_flag("forceConnectionTimeZoneToSession").value_or(false);
  std::string zone = options.take("timezone").value_or(forced ? for_java : "");
  const std::string word = to_lower(zone);
  if (word == "local" || word == "server" || word == "auto" || word == "disable") return std::nullopt;
  if (word == "utc" || word == "gmt")
    return "+00:00";  // A server knows names only if its zone tables are loaded.
  return zone;
}

Setting mysql_connect_seconds(JdbcOptions& options) {
  const Setting milliseconds = options.take("connectTimeout");
  if (!milliseconds || milliseconds == "0") return std::nullopt;
  try {
    return std::to_string((parse_number(*milliseconds, 0, 2'147'483'647) + 999) / 1000);
  } catch (const BadSettings& fault) {
    throw BadSettings(std::string("the JDBC option connectTimeout: ") + fault.what());
  }
}

std::string mysql_family_url(const std::string& scheme, std::string_view rest, JdbcOptions& options,
                             SourceSettings& source) {
  const JdbcAddress address = rest.starts_with("//") ? take_address(rest, options, source) : JdbcAddress();
  if (address.hosts.empty() || address.hosts.find(',') != std::string::npos) {
    throw BadSettings("expected jdbc:" + scheme +
                      "://host:port/database; the native driver connects to one host");
  }
  NativeUrl url{scheme + "://" + address.hosts + "/" + address.database};

  const bool mariadb_driver = scheme == "mariadb" || source.driver_class.starts_with("org.mariadb.");
  const Setting mode =
      mysql_ssl_mode(options, mariadb_driver, source.driver_class == "com.mysql.jdbc.Driver");
  url.add("ssl-mode", mode);
  const bool encrypted = mode && mode != "disabled" && mode != "preferred";
  if (options.take_flag("allowPublicKeyRetrieval") == false && !encrypted) {
    throw BadSettings("the native driver can honour allowPublicKeyRetrieval=false only when TLS is required");
  }
  const Setting certificate = options.take("serverSslCert");
  if (certificate && (certificate->starts_with("classpath:") || certificate->starts_with("-----"))) {
    throw BadSettings("the JDBC option serverSslCert: expected the path of a PEM file");
  }
  url.add("ssl-ca", certificate);
  Setting versions;
  for (const std::string_view name : {"enabledSslProtocolSuites", "enabledTLSProtocols", "tlsVersions"}) {
    if (Setting value = options.take(name)) versions = std::move(value);
  }
  url.add("tls-version", versions);
  url.add("socket", options.take("localSocket"));
  url.add("connect-timeout", mysql_connect_seconds(options));
  url.add("time-zone", mysql_time_zone(options));
  if (options.take_flag("useCompression").value_or(false)) url.add("compress", "true");
  options.drop(harmless_for_mysql);
  return url.text;
}

std::string mysql_url(std::string_view rest, JdbcOptions& options, SourceSettings& source) {
  return mysql_family_url("mysql", rest, options, source);
}

std::string mariadb_url(std::string_view rest, JdbcOptions& options, SourceSettings& source) {
  return mysql_family_url("mariadb", rest, options, source);
}

/// The rest is a plain path, or one of SQLite's percent-encoded `file:` URIs.
std::string sqlite_file_url(std::string_view rest, JdbcOptions& options, SourceSettings& source) {
  if (rest.starts_with(":resource:")) throw BadSettings("expected the path of a file, not a Java resource");
  std::string path(rest);
  if (rest.starts_with("file:"))
    path = percent_decoded(rest.substr(rest.starts_with("file://localhost/") ? 16 : 5));

  const Setting mode = options.take("mode");
  const bool opens_read_only = options.take("open_mode").value_or("6") != "6";  // 6 is the driver's default.
  if (options.take_flag("query_only").value_or(false) || opens_read_only || mode == "ro")
    source.read_only = true;
  options.drop(harmless_for_sqlite);
  if (path.empty() || path == ":memory:" || mode == "memory") return "sqlite::memory:";
  return file_url("sqlite", resolve(source.base_dir, path));
}

struct Translation {
  std::string_view prefix;
  bool plus_is_space;
  std::string (*native_url)(std::string_view rest, JdbcOptions&, SourceSettings&);
};

constexpr Translation translations[] = {{"jdbc:postgresql:", true, postgres_url},
                                        {"jdbc:mysql:", true, mysql_url},
                                        {"jdbc:mariadb:", false, mariadb_url},
                                        {"jdbc:sqlite:", false, sqlite_file_url}};

const Translation* translation_for(std::string_view url) {
  for (const Translation& translation : translations) {
    if (!equal_ignoring_case(url.substr(0, translation.prefix.size()), translation.prefix)) continue;
    // CData's own drivers have these names too, and take a connection string: `jdbc:mysql:User=u;Server=h`.
    const std::size_t mark = url.find_first_of("=/?:", translation.prefix.size());
    return mark != std::string_view::npos && url[mark] == '=' ? nullptr : &translation;
  }
  return nullptr;
}

}  // namespace

bool has_native_driver(std::string_view url) {
  return translation_for(url) != nullptr;
}

void set_native_url(SourceSettings& source, std::string_view url) {
  const Translation* translation = translation_for(url);
  if (translation == nullptr) {
    source.url = url;
    return;
  }
  url.remove_prefix(translation->prefix.size());
  const std::string_view rest = url.substr(0, url.find('?'));
  JdbcOptions options(url.substr(std::min(rest.size() + 1, url.size())), translation->plus_is_space);
  source.url = translation->native_url(rest, options, source);
  options.refuse_the_rest();
  source.driver_class.clear();
  source.driver_path.clear();
}

}  // namespace sluice::config
