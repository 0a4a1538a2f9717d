// The connector's own faults, each of which the driver must hide.
#include <gmock/gmock.h>

#include <cstdlib>

#include "duckdb/unguarded.hpp"

namespace sluice {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets one.
  if (!value) throw std::runtime_error(std::string(name) + " is not set; run the tests with scripts/test");
  return value;
}

std::string url(const std::string& options = "", const char* server = "SLUICE_TEST_MYSQL_URL") {
  return "mysql+cppconn" + variable(server).substr(std::string_view("mysql").size()) + '?' + options;
}

/// The server's certificate is for this name.
std::string by_name(std::string address) {
  constexpr std::string_view number = "127.0.0.1";
  return address.replace(address.find(number), number.size(), "localhost");
}

/// "TLS", "plain" or the error.
std::string transport(const std::string& address) {
  try {
    return Unguarded(address).ask("SHOW SESSION STATUS LIKE 'Ssl_cipher'") == "Ssl_cipher|\n" ? "plain"
                                                                                              : "TLS";
  } catch (const source::DatabaseError& error) {
    return error.what();
  }
}

TEST(Connector, UsesTlsAsTheUrlSays) {
  EXPECT_EQ(transport(url()), "TLS");
  EXPECT_EQ(transport(url("ssl-mode=required")), "TLS");
  EXPECT_EQ(transport(url("ssl-mode=disabled")), "plain");
  EXPECT_EQ(transport(url("", "SLUICE_TEST_MYSQL_PLAIN_URL")), "plain");
  EXPECT_EQ(transport(url("socket=" + variable("SLUICE_TEST_MYSQL_SOCKET"))), "plain");
  EXPECT_EQ(transport(by_name(url("ssl-mode=verify-identity&ssl-ca=" + variable("SLUICE_TEST_CA")))), "TLS");
}

TEST(Connector, NeverFallsBackToPlainTextOrToAnUncheckedCertificate) {
  const std::string ca = "&ssl-ca=" + variable("SLUICE_TEST_CA");
  const auto is_about_tls = testing::ContainsRegex("(TLS|SSL).");
  EXPECT_THAT(transport(url("ssl-mode=required", "SLUICE_TEST_MYSQL_PLAIN_URL")),
              HasSubstr("SSL is required"));
  EXPECT_THAT(transport(by_name(url("ssl-mode=verify-ca" + ca, "SLUICE_TEST_MYSQL_PLAIN_URL"))),
              is_about_tls);
  EXPECT_THAT(transport(by_name(url("ssl-mode=verify-ca"))), is_about_tls);
  EXPECT_THAT(transport(url("ssl-mode=verify-identity" + ca)), is_about_tls);
}

TEST(Connector, SendsNoLocalFile) {
  Unguarded connection(url());
  ASSERT_EQ(connection.ask("SET SESSION TRANSACTION READ WRITE"), "");
  ASSERT_EQ(connection.ask("CREATE TEMPORARY TABLE loaded (line TEXT)"), "");
  EXPECT_THAT(connection.ask("LOAD DATA LOCAL INFILE '" + variable("SLUICE_TEST_CA") + "' INTO TABLE loaded"),
              StartsWith("error: "));
  EXPECT_EQ(connection.ask("SELECT count(*) FROM loaded"), "0\n");
}

TEST(Connector, AKilledStatementIsAnErrorAndNotAShortResult) {
  Unguarded connection(url());
  std::string sql = "SELECT 1 FROM (SELECT 1) first";
  for (char alias = 'a'; alias <= 'j'; ++alias)
    sql += std::string(
               ", (SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6) ") +
           alias;
  connection.execute(sdk::request(sql));
  ASSERT_GT(connection.fetch().row_count, 0U);
  connection.cancel();
  const auto read_the_rest = [&] {
    while (connection.fetch().row_count > 0) continue;
  };
  EXPECT_THAT(read_the_rest, testing::ThrowsMessage<source::DatabaseError>(HasSubstr("interrupted")));
  connection.finish();
  EXPECT_EQ(connection.ask("SELECT 7"), "7\n");
}

TEST(Connector, GivesStoredBitsAndRefusesComputedOnes) {
  Unguarded connection(url());
  ASSERT_EQ(connection.ask("SET SESSION TRANSACTION READ WRITE"), "");
  ASSERT_EQ(connection.ask("CREATE TEMPORARY TABLE flags (bits BIT(10))"), "");
  ASSERT_EQ(connection.ask("INSERT INTO flags VALUES (513)"), "");
  EXPECT_EQ(connection.ask("SELECT bits, first_value(bits) OVER () + 0 FROM flags"), "\x02\x01|513\n");
  EXPECT_THAT(connection.ask("SELECT coalesce(bits, bits) FROM flags"),
              HasSubstr("cannot read the computed BIT"));
}

TEST(Connector, GivesWhatTheServerSends) {
  Unguarded connection(url());
  EXPECT_EQ(connection.execute(sdk::request("SELECT 1 AS `größe 雪`, 2 AS a, 3 AS A")),
            (std::vector<std::string>{"größe 雪", "a", "A"}));
  EXPECT_EQ(connection.ask("SELECT '😀', 'a\\0b', 1e0 / 3"),
            std::string("😀|a") + '\0' + "b|0.3333333333333333\n");
}

}  // namespace
}  // namespace sluice
