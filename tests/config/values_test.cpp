#include "config/values.hpp"

#include "config/fixture.hpp"
#include "config/table_patterns.hpp"

namespace sluice::config {
namespace {

TEST(Values, DurationsNeedAUnit) {
  EXPECT_EQ(parse_duration("250ms").count(), 250);
  EXPECT_EQ(parse_duration(" 1.1 S ").count(), 1100);
  EXPECT_EQ(parse_duration("2m").count(), 120'000);
  EXPECT_EQ(parse_duration("24h").count(), 86'400'000);
  for (const char* text : {"", "30", "s", "0s", "-1s", "25h", "1e3s", "nans", "infs", "1m30s", "0.1ms"}) {
    EXPECT_THROW(parse_duration(text), BadSettings) << text;
  }
}

TEST(Values, SizesTellDecimalFromBinaryUnits) {
  EXPECT_EQ(parse_size("512"), 512U);
  EXPECT_EQ(parse_size("32KiB"), 32768U);
  EXPECT_EQ(parse_size("32 KB"), 32000U);
  EXPECT_EQ(parse_size("1.5mib"), 1572864U);
  for (const char* text : {"", "0", "-1", "2GiB", "KiB", "1TB", "1,5MB", "99999999999999999999999"}) {
    EXPECT_THROW(parse_size(text), BadSettings) << text;
  }
}

TEST(Values, AListenAddressIsAHostAndAPort) {
  ServerSettings server;
  set_listen(server, "[::1]:0");
  EXPECT_EQ(server.host, "::1");
  EXPECT_EQ(server.port, 0);
  set_listen(server, "localhost:65535");
  for (const char* text : {"", "8808", ":8808", "h", "h:", "h:65536", "h:-1", "h:8x", "::1:80", "[]:80",
                           "[::1]", "[", "http://h:80"}) {
    EXPECT_THAT(fault_of([&] { set_listen(server, text); }), HasSubstr("HOST:PORT")) << text;
  }
  EXPECT_EQ(server.host, "localhost");
  EXPECT_EQ(server.port, 65535);
}

TEST(Values, ASchemeIsLowerCaseOrAbsent) {
  EXPECT_EQ(scheme_of("MongoDB+SRV://h"), "mongodb+srv");
  EXPECT_EQ(scheme_of("jdbc:h2:mem"), "jdbc");
  for (const char* text : {"", "shop.db", ":memory:", "./a:b", "1a:b", "a b:c"})
    EXPECT_EQ(scheme_of(text), "");
}

TEST(TablePatterns, HaveOneToThreeParts) {
  EXPECT_THAT(parse_table_patterns(" *, a* ,s . b,c.s.*, c..t, Order Details,, "),
              ElementsAre(TablePattern{"", "*", "*"}, TablePattern{"", "", "a*"}, TablePattern{"", "s", "b"},
                          TablePattern{"c", "s", "*"}, TablePattern{"c", "", "t"},
                          TablePattern{"", "", "Order Details"}));
}

TEST(TablePatterns, MalformedOnesAreRefused) {
  for (const char* text : {"a.b.c.d", "a.", ".", "[]", "[a", "\"a\"\"", "[a]b", "a[b]", "[a] [b]"}) {
    EXPECT_THROW(parse_table_patterns(text), BadSettings) << text;
  }
}

TEST(TablePatterns, AnyNameSurvivesAnyQuotes) {
  std::mt19937 random(4);
  const auto quoted = [&](const std::string& name) {
    const std::string_view marks = std::string_view("[]\"\"``''").substr(random() % 4 * 2, 2);
    std::string text(random() % 2, ' ');
    text += marks[0];
    for (const char c : name) text.append(c == marks[1] ? 2 : 1, c);
    return text + marks[1];
  };
  for (int round = 0; round < 2000; ++round) {
    const TablePattern a{awkward_text(random), awkward_text(random), awkward_text(random) + "t"};
    const TablePattern b{"", "", "t" + awkward_text(random)};
    const std::string text =
        quoted(a.catalog) + "." + quoted(a.schema) + "." + quoted(a.table) + "," + quoted(b.table);
    ASSERT_THAT(parse_table_patterns(text), ElementsAre(a, b)) << text;
  }
}

}  // namespace
}  // namespace sluice::config
