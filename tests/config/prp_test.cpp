#include <fmt/core.h>

#include <boost/locale/encoding_utf.hpp>
#include <map>

#include "config/fixture.hpp"
#include "config/properties.hpp"

namespace sluice::config {
namespace {

using Entries = std::map<std::string, std::string>;
using boost::locale::conv::utf_to_utf;

Entries entries_of(std::string_view text) {
  Faults faults("p");
  Entries entries;
  for (const Property& property : parse_properties(text, faults)) entries[property.key] = property.value;
  faults.throw_if_any();
  return entries;
}

TEST(Properties, FollowJavasRules) {
  EXPECT_EQ(entries_of("# c \\\na=1\n ! c\nb : 2 \n\tc 3\nd\ne==5\nf\\ g\\==\\t\\q\\\\\nh = x,\\\n   "
                       "#y,\\\n\ni=\\u00e9\\uD83D\\uDE00\nj=z\\"),
            (Entries{{"a", "1"},
                     {"b", "2 "},
                     {"c", "3"},
                     {"d", ""},
                     {"e", "=5"},
                     {"f g=", "\tq\\"},
                     {"h", "x,#y,"},
                     {"i", "é😀"},
                     {"j", "z"}}));
}

TEST(Properties, EveryBadEscapeIsReportedWithItsLine) {
  EXPECT_THAT(fault_of([] { entries_of("a=C:\\users\nb=\\\n 2\nc=\\u12\nd=\\uD83D\ne=\\u0000"); }),
              AllOf(HasSubstr("p:1: "), HasSubstr("p:4: "), HasSubstr("p:5: "), HasSubstr("p:6: ")));
}

TEST(Properties, AnyEntrySurvivesEscapingAndFolding) {
  std::mt19937 random(5);
  const auto escaped = [&](const std::string& text) {
    std::string out;
    for (const char16_t unit : utf_to_utf<char16_t>(text)) {
      if (random() % 6 == 0) out += "\\\n  ";
      if (unit > 126 || unit < ' ' || random() % 6 == 0) {
        out += fmt::format("\\u{:04x}", static_cast<int>(unit));
      } else {
        if (std::u16string_view(u"\\ =:#!").find(unit) != std::u16string_view::npos) out += '\\';
        out += static_cast<char>(unit);
      }
    }
    return out;
  };
  const std::string separators[] = {"=", ":", " ", " = ", "\t:\f"};
  for (int round = 0; round < 2000; ++round) {
    const std::string key = "k" + awkward_text(random), value = awkward_text(random);
    std::string text = escaped(key);
    text += separators[random() % 5];
    text += escaped(value);
    ASSERT_EQ(entries_of(text + "\nz=1"), (Entries{{key, value}, {"z", "1"}})) << text;
  }
}

class PrpFile : public InFolder {
 protected:
  Settings prp(std::string_view bytes) const { return load(write("Shop.PRP", bytes)); }

  const std::string required =
      "Prefix=shop\nDriverClass=v.Driver\nDriverPath=lib/v.jar\nJdbcUrl=jdbc:v:User=a;\n";
};

TEST_F(PrpFile, EveryKeyReachesItsField) {
  const Settings settings =
      prp(required + "Tables=[a b], s.t\nLogFile=x.log\nservername=Shop \nServerVersion=2");
  EXPECT_TRUE(settings.from_prp);
  EXPECT_EQ(settings.server.tool_prefix, "shop");
  EXPECT_EQ(settings.server.log_file, folder / "x.log");
  EXPECT_EQ(settings.server.name, "Shop");
  EXPECT_EQ(settings.server.version, "2");
  const SourceSettings& shop = settings.sources.at(0);
  EXPECT_EQ(shop.name, "shop");
  EXPECT_EQ(shop.url, "jdbc:v:User=a;");
  EXPECT_EQ(shop.driver_class, "v.Driver");
  EXPECT_EQ(shop.driver_path, folder / "lib/v.jar");
  EXPECT_THAT(shop.tables, ElementsAre(TablePattern{"", "", "a b"}, TablePattern{"", "s", "t"}));
}

TEST_F(PrpFile, BlankTablesMeansAll) {
  EXPECT_THAT(prp(required + "Tables=a\nTables= ").sources.at(0).tables,
              ElementsAre(TablePattern{"", "*", "*"}));
}

TEST_F(PrpFile, AllMissingKeysAreNamedAtOnce) {
  EXPECT_THAT(fault_of([&] { prp("DriverPath=\nTables=[a"); }),
              AllOf(HasSubstr("missing or empty: Prefix, DriverClass, DriverPath, JdbcUrl"),
                    HasSubstr(":2: Tables: ")));
}

TEST_F(PrpFile, AnUnknownKeyIsPassedOverUnlessItResemblesTables) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(prp(required + "secret").sources.size(), 1U);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              AllOf(HasSubstr(":5: ignoring"), Not(HasSubstr("secret"))));
  EXPECT_THAT(fault_of([&] { prp(required + "Table=a"); }),
              HasSubstr(":5: unknown key; did you mean Tables?"));
}

TEST_F(PrpFile, EveryEncodingAndLineEndGivesTheSame) {
  const std::string text = required + "ServerName=Caf\\\r\n  é\rServerVersion=2\r\n";
  std::string latin1, little = "\xff\xfe", big = "\xfe\xff";
  for (const char16_t unit : utf_to_utf<char16_t>(text)) {
    latin1 += static_cast<char>(unit);
    little += {static_cast<char>(unit), '\0'};
    big += {'\0', static_cast<char>(unit)};
  }
  for (const std::string& bytes : {text, "\xef\xbb\xbf" + text, latin1, little, big}) {
    const ServerSettings server = prp(bytes).server;
    EXPECT_EQ(server.name + server.version + server.tool_prefix, "Café2shop");
  }
  EXPECT_THAT(fault_of([&] { prp(little.substr(2)); }), HasSubstr("UTF-16 with no byte-order mark"));
  EXPECT_THAT(fault_of([&] { prp(little + "x"); }), HasSubstr("middle of a UTF-16 character"));
}

TEST_F(PrpFile, TheSampleLoadsOnANativeDriver) {
  const SourceSettings shop = load(SAMPLE_DIR "/example.prp").sources.at(0);
  EXPECT_EQ(shop.url, "postgres://localhost:5432/shop?sslmode=require");
  EXPECT_EQ(shop.user, "app");
  EXPECT_EQ(shop.driver_class + shop.driver_path, "");
}

}  // namespace
}  // namespace sluice::config
