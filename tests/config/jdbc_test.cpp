#include "config/jdbc_url.hpp"

#include "config/fixture.hpp"

namespace sluice::config {
namespace {

using Jdbc = InFolder;
using Translations = std::initializer_list<std::pair<std::string, std::string>>;

SourceSettings translated(const std::string& url, const std::string& driver_class = "") {
  SourceSettings result;
  result.base_dir = "/base";
  result.driver_class = driver_class;
  set_native_url(result, url);
  return result;
}

void expect_translations(const std::string& jdbc, const std::string& native, Translations cases) {
  for (const auto& [from, to] : cases) EXPECT_EQ(translated(jdbc + from).url, native + to) << from;
}

TEST_F(Jdbc, PostgresAddressesDefaultToTcpOnLocalhost) {
  expect_translations("jdbc:postgresql:", "postgres://",
                      {{"shop", "localhost/shop"},
                       {"/", "localhost/"},
                       {"///shop", "localhost/shop"},
                       {"//a:1,[::1]:2/my%20db", "a:1,[::1]:2/my%20db"}});
}

TEST_F(Jdbc, PostgresOptionsKeepTheirMeaning) {
  expect_translations(
      "jdbc:postgresql://h/d?", "postgres://h/d",
      {{"ssl=true", "?sslmode=verify-full"},
       {"ssl", "?sslmode=verify-full"},
       {"ssl=false&prepareThreshold=0&tcpKeepAlive=true", ""},
       {"ssl=true&sslmode=require", "?sslmode=require"},
       {"ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory", "?sslmode=require"},
       {"sslmode=verify-ca&sslrootcert=/a+b.crt", "?sslmode=verify-ca&sslrootcert=%2Fa%20b.crt"},
       {"channelBinding=require&gssEncMode=require", "?channel_binding=require&gssencmode=require"},
       {"ApplicationName=x&connectTimeout=5", "?application_name=x&connect_timeout=5"},
       {"currentSchema=a,+b", "?options=-c%20search_path%3Da%2C%5C%20b"},
       {"targetServerType=secondary", "?target_session_attrs=read-only"}});
}

TEST_F(Jdbc, MysqlOptionsKeepTheirMeaning) {
  expect_translations(
      "jdbc:mysql://h/d?", "mysql://h/d",
      {{"useSSL=false&allowPublicKeyRetrieval=true&serverTimezone=UTC&characterEncoding=utf8",
        "?ssl-mode=disabled"},
       {"useSSL=true", "?ssl-mode=required"},
       {"requireSSL=true&useSSL=false", "?ssl-mode=required"},
       {"verifyServerCertificate=true", "?ssl-mode=verify-ca"},
       {"verifyServerCertificate=false", ""},
       {"sslMode=VERIFY_IDENTITY&useSSL=false", "?ssl-mode=verify-identity"},
       {"tlsVersions=TLSv1.3&connectTimeout=1500&useCompression=true",
        "?tls-version=TLSv1.3&connect-timeout=2&compress=true"},
       {"connectionTimeZone=UTC&forceConnectionTimeZoneToSession=true", "?time-zone=%2B00%3A00"}});
}

TEST_F(Jdbc, MariadbVerifiesTheServerUnlessToldNotTo) {
  expect_translations(
      "jdbc:mariadb://h/d?", "mariadb://h/d",
      {{"useSsl=true", "?ssl-mode=verify-identity"},
       {"useSsl&trustServerCertificate", "?ssl-mode=required"},
       {"useSsl=true&disableSslHostnameVerification=true", "?ssl-mode=verify-ca"},
       {"useSsl=true&sslMode=disable", "?ssl-mode=verify-identity"},
       {"sslMode=trust", "?ssl-mode=required"},
       {"sslMode=verify-full&serverSslCert=ca.pem", "?ssl-mode=verify-identity&ssl-ca=ca.pem"},
       {"localSocket=/s&timezone=+02:00", "?socket=%2Fs&time-zone=%2B02%3A00"}});
}

TEST_F(Jdbc, TheDriverClassSaysWhatUseSslMeans) {
  const std::string url = "jdbc:mysql://h/d?useSSL=true";
  EXPECT_THAT(translated(url, "org.mariadb.jdbc.Driver").url, testing::EndsWith("=verify-identity"));
  EXPECT_THAT(translated(url, "com.mysql.jdbc.Driver").url, testing::EndsWith("=verify-ca"));
  EXPECT_THAT(translated(url, "com.mysql.cj.jdbc.Driver").url, testing::EndsWith("=required"));
}

TEST_F(Jdbc, SqlitePathsAreLiteralUnlessTheyAreUris) {
  expect_translations("jdbc:sqlite:", "sqlite:",
                      {{"", ":memory:"},
                       {":memory:", ":memory:"},
                       {"file:x?mode=memory&cache=shared", ":memory:"},
                       {"a b%41.db?foreign_keys=on", "///base/a%20b%2541.db"},
                       {"///x/a.db", "///x/a.db"},
                       {"file:/x/a%20b.db?mode=ro", "///x/a%20b.db"},
                       {"file://localhost/x", "///x"}});
}

TEST_F(Jdbc, TheLoginMovesToItsFields) {
  const SourceSettings db = translated("jdbc:postgresql://h/d?user=a%40b&password=p+%26=");
  EXPECT_EQ(db.url + "|" + db.user + "|" + db.password, "postgres://h/d|a@b|p &=");
  EXPECT_EQ(translated("jdbc:mysql://u:p@ss@h/d").password, "p@ss");
  EXPECT_EQ(translated("jdbc:mariadb://h/d?password=1+1%").password, "1+1%");
}

TEST_F(Jdbc, WhatCannotBeHonouredIsRefused) {
  const Translations cases = {
      {"postgresql://h/d?socketFactory=x&sslhostnameverifier=y", "socketFactory, sslhostnameverifier"},
      {"postgresql://h/d?sslfactory=my.Factory", "sslfactory"},
      {"postgresql://h/d?ssl=maybe", "ssl: expected true or false"},
      {"mysql://h/d?trustCertificateKeyStoreUrl=file:x", "trustCertificateKeyStoreUrl"},
      {"mysql://h/d?sessionVariables=sql_mode=x", "sessionVariables"},
      {"mysql://h/d?sslMode=strict", "sslMode"},
      {"mysql://h/d?allowPublicKeyRetrieval=false", "only when TLS is required"},
      {"mysql://h/d?connectTimeout=soon", "connectTimeout"},
      {"mysql://a,b/d", "one host"},
      {"mysql:loadbalance://a/d", "one host"},
      {"mysql://(host=h,sslMode=REQUIRED)/d", "expected //host"},
      {"mariadb://h/d;useSsl=true", "expected //host"},
      {"mariadb://h/d?serverSslCert=classpath:ca", "PEM file"},
      {"sqlite:a.db?password=x", "password"},
      {"sqlite::resource:a.db", "Java resource"}};
  for (const auto& bad : cases) {
    EXPECT_THAT(fault_of([&] { translated("jdbc:" + bad.first); }), HasSubstr(bad.second)) << bad.first;
  }
}

TEST_F(Jdbc, AFaultHoldsNoPartOfAnUnencodedPassword) {
  for (const std::string rest : {"h/d?password=a&secret&secret=b", "u:a?secret@h/d", "u:a?secret=b@h/d",
                                 "u:a?secret&b@h/d", "u:a/secret@h/d"}) {
    EXPECT_THAT(fault_of([&] { translated("jdbc:mysql://" + rest); }), Not(HasSubstr("secret")));
  }
}

TEST_F(Jdbc, InTomlTheKeysWinButAReadOnlyUrlStaysReadOnly) {
  const SourceSettings db =
      source("url = 'jdbc:postgresql://h/d?user=a&password=b&readOnly=true'\nuser = 'c'\nread_only = false");
  EXPECT_EQ(db.user + db.password, "cb");
  EXPECT_TRUE(db.read_only);
}

TEST_F(Jdbc, InTomlADriverClassKeepsTheUrlForJava) {
  EXPECT_EQ(source("url = 'jdbc:mysql://h/d?x=1'\ndriver_class = 'a.B'").url, "jdbc:mysql://h/d?x=1");
}

}  // namespace
}  // namespace sluice::config
