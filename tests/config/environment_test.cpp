#include "config/environment.hpp"

#include "config/fixture.hpp"
#include "config/url.hpp"

namespace sluice::config {
namespace {

class Expansion : public InFolder {
 protected:
  std::string expanded(const std::string& text) { return source("url = 'x:'\nuser = '" + text + "'").user; }
  std::string url(const std::string& text) { return source("url = '" + text + "'").url; }
};

TEST(Dotenv, ReadsTheCommonForms) {
  EXPECT_EQ(parse_dotenv(
                "# c\n\nA=1\n export B = two words # c\nC='x #\\n$Y'\nD=\"a\\n\\\"b\\q\" # c\nE=\nF=a#b=c\n"
                "G=\"l1\nl2\"\nA=last\nH= # c\nother.name=1"),
            (Variables{{"A", "last"},
                       {"B", "two words"},
                       {"C", "x #\\n$Y"},
                       {"D", "a\n\"b\\q"},
                       {"E", ""},
                       {"F", "a#b=c"},
                       {"G", "l1\nl2"},
                       {"H", ""},
                       {"other.name", "1"}}));
}

TEST(Dotenv, AFaultGivesTheLineAndNotItsText) {
  EXPECT_EQ(fault_of([] { parse_dotenv("A='1\n2'\n\nsecret"); }), "line 4: expected NAME=value");
  EXPECT_EQ(fault_of([] { parse_dotenv("A=\"secret\\\""); }), "line 1: the quote is never closed");
  EXPECT_EQ(fault_of([] { parse_dotenv("A='sec'ret'"); }), "line 1: text follows the closing quote");
}

TEST(Dotenv, AnyValueSurvivesDoubleQuotes) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    Variables variables;
    std::string text;
    for (const std::string name : {"A", "B", "C"}) {
      text += name + "=\"";
      for (const char c : variables[name] = awkward_text(random)) {
        if (c == '"' || c == '\\') text += '\\';
        text += c;
      }
      text += random() % 2 == 0 ? "\"\n" : "\" # \"\n\n";
    }
    ASSERT_EQ(parse_dotenv(text), variables) << text;
  }
}

TEST(Dotenv, AnyTextIsReadOrRefusedWithALine) {
  std::mt19937 random(2);
  for (int round = 0; round < 3000; ++round) {
    try {
      EXPECT_TRUE(parse_dotenv("A=" + awkward_text(random)).contains("A"));
    } catch (const BadSettings& fault) {
      EXPECT_THAT(fault.what(), testing::StartsWith("line "));
    }
  }
}

TEST_F(Expansion, TheEnvironmentComesBeforeDotenvAndTheDefaultLast) {
  write(".env", "\xef\xbb\xbfT_A=file\r\nT_B=file\r\nT_EMPTY=\r\n");
  set("T_A", "${T_B}");
  EXPECT_EQ(expanded("${T_A} ${T_B:-d} ${T_C:-d:-e} ${T_EMPTY:-d} <${T_EMPTY}>"), "${T_B} file d:-e d <>");
}

TEST_F(Expansion, OtherDollarsStay) {
  EXPECT_EQ(expanded("$A $$ $${T_A} $"), "$A $$ ${T_A} $");
}

TEST_F(Expansion, UnsetAndMalformedVariablesAreFaults) {
  EXPECT_THAT(fault_of([&] { expanded("${T_A}${T_B}"); }),
              HasSubstr(":3: sources.db.user: T_A, T_B are not set"));
  for (const char* text : {"${", "${}", "${T_A", "${1}", "${T_A:x}", "${T_A:-${T_B}}"}) {
    EXPECT_THAT(fault_of([&] { expanded(text); }), HasSubstr("expected ${NAME}"));
  }
}

TEST_F(Expansion, ABrokenDotenvMattersOnlyWhenItIsNeeded) {
  write(".env", "A=1\nnonsense");
  set("T_A", "a");
  EXPECT_EQ(expanded("${T_A}"), "a");
  EXPECT_THAT(fault_of([&] { expanded("${T_B:-d}"); }), HasSubstr(".env: line 2: expected NAME=value"));
}

TEST_F(Expansion, AFolderNamedDotenvIsPassedOver) {
  create_directory(folder / ".env");
  EXPECT_EQ(expanded("${T_B:-d}"), "d");
}

TEST_F(Expansion, AnExpandedStringStandsForABooleanOrANumber) {
  set("T_FLAG", "False");
  const SourceSettings db = source("url = 'x:'\nread_only = '${T_FLAG}'\npool_size = '${T_POOL:-12}'");
  EXPECT_FALSE(db.read_only);
  EXPECT_EQ(db.pool_size, 12U);
}

TEST_F(Expansion, OnlyTheLoginOfAUrlIsEncoded) {
  set("T_USER", "me@corp");
  set("T_PASSWORD", "p@/#%41:");
  set("T_HOST", "[::1]:5432");
  EXPECT_EQ(url("postgres://${T_USER}:${T_PASSWORD}@${T_HOST}/db?${T_REST:-a=b&c=@}"),
            "postgres://me%40corp:p%40%2F%23%2541%3A@[::1]:5432/db?a=b&c=@");
  EXPECT_EQ(url("postgres://${T_HOST}?password=${T_PASSWORD}&application_name=a@b"),
            "postgres://[::1]:5432?password=p%40%2F%23%2541%3A&application_name=a@b");
  EXPECT_EQ(url("${T_SCHEME:-mysql}://${T_LOGIN:-u:p:@}@h"), "mysql://u:p%3A%40@h");
  EXPECT_EQ(url("sqlite://${T_DIR:-/a/b}/c@d.db"), "sqlite:///a/b/c@d.db");
}

TEST_F(Expansion, AWholeUrlAndAVendorsStringAreLeftAsTheyAre) {
  set("T_URL", "postgres://u:p%40@h/db");
  EXPECT_EQ(url("${T_URL}?sslmode=require"), "postgres://u:p%40@h/db?sslmode=require");
  EXPECT_EQ(url("jdbc:sqlserver://h;password=${T_PW:-a#b};user=a@b"),
            "jdbc:sqlserver://h;password=a#b;user=a@b");
}

TEST_F(Expansion, AnyPasswordArrivesIntact) {
  std::mt19937 random(3);
  for (int round = 0; round < 100; ++round) {
    const std::string password = awkward_text(random);
    set("T_PASSWORD", password);
    const std::string native = url("mysql://u:${T_PASSWORD}@h/db");
    const std::string encoded = native.substr(10, native.size() - 15);
    ASSERT_EQ(encoded.find_first_of("@/#?: "), std::string::npos);
    ASSERT_EQ(percent_decoded(encoded), password);
    for (const std::string driver : {"postgresql", "mysql", "mariadb"}) {
      ASSERT_EQ(source("url = 'jdbc:" + driver + "://h/db?password=${T_PASSWORD}&user=u'").password,
                password);
      ASSERT_EQ(source("url = 'jdbc:" + driver + "://u:${T_PASSWORD}@h/db'").password, password);
    }
  }
}

}  // namespace
}  // namespace sluice::config
