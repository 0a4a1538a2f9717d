#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "bridge/plain_sql.hpp"
#include "bridge/secrets.hpp"

namespace sluice::bridge {
namespace {

std::string postgres(std::string_view sql, std::span<const sluice_value> parameters = {},
                     bool backslash_escapes = false) {
  return plain_postgres(sdk::request(sql, parameters), backslash_escapes).text;
}

TEST(PlainSql, RespellsWhatLexersDisagreeOn) {
  const std::pair<const char*, const char*> cases[] = {
      {R"(SELECT 'a\')", R"(SELECT E'a\134')"},
      {R"(SELECT e'it\'s\\\n')", R"(SELECT E'it''s\134\n')"},
      {"SELECT e'a' -- x\n'\\''", "SELECT E'a'''"},
      {"SELECT $q$it's$q$", "SELECT  /**/'it''s'/**/"},
      {"SELECT A$b$", R"(SELECT  "a$b$" )"},
      {"SELECT v LIKE'a'", "SELECT v LIKE 'a'"},
      {"SELECT 1 /* a /* ' */ ; */ -- {?\r; ", "SELECT 1 /* a             */ --   \n\r "},
  };
  for (const auto& [given, plain] : cases) EXPECT_EQ(postgres(given), plain);
  EXPECT_EQ(postgres(R"(SELECT 'a\'')", {}, true), "SELECT E'a'''");
}

TEST(PlainSql, RefusesWhatCouldLeaveItsSubquery) {
  for (const char* sql :
       {"SELECT 1; SELECT 2", "SELECT 1) a, (SELECT 2", "SELECT (1", "SELECT 'a", "SELECT \"a",
        "SELECT 1 /* /* */", "SELECT $a$", "SELECT {fn now()}", "SELECT $1"}) {
    EXPECT_THROW(postgres(sql), sdk::Failure) << sql;
  }
  for (const char* sql : {"SELECT 1 // '\n", "SELECT $$'$$'", "SELECT `a`", "{call x()}"})
    EXPECT_THROW(plain_standard(sql, false), sdk::Failure) << sql;
}

TEST(PlainSql, KeepsANameInBracketsWhereThatIsOne) {
  EXPECT_EQ(plain_standard("SELECT [a]]--';b]", true).text, "SELECT [a]]--';b]");
}

TEST(PlainSql, WritesParametersAsConstants) {
  const sluice_value values[] = {sdk::value("it's \\"), sdk::value("-7", SLUICE_NUMBER),
                                 sdk::value({}, SLUICE_NULL)};
  EXPECT_EQ(postgres("SELECT $3, 1-$2, $1, '$1'", values),
            R"(SELECT (NULL), 1-('-7'), (E'it''s \134'), '$1')");
  EXPECT_EQ(plain_sqlite(sdk::request("SELECT :a, ?, :a, ?3", values)).text,
            R"(SELECT ('it''s \'), (-7 + 0), ('it''s \'), (NULL))");
}

/// What is outside strings and quoted names, for a lexer that knows nothing else.
std::string outside_quotes(std::string_view sql, bool backslash_escapes) {
  std::string outside;
  char quote = 0;
  for (std::size_t at = 0; at < sql.size(); ++at) {
    if (quote == '\'' && backslash_escapes && sql[at] == '\\') {
      ++at;
    } else if (quote != 0) {
      quote = sql[at] == quote ? '\0' : quote;
    } else if (sql[at] == '\'' || sql[at] == '"') {
      quote = sql[at];
    } else {
      outside += sql[at];
    }
  }
  return quote == 0 ? outside : "; unended";
}

TEST(PlainSql, ReadsAlikeToTheSimplestLexers) {
  const char* pieces[] = {"'",  "'",  "\\", "e", "\"", "$$", "$a$", "a",  "--",
                          "/*", "*/", "\n", " ", ";",  "{",  "$1",  "u&", "1"};
  std::mt19937 random(5);
  int accepted = 0;
  for (int round = 0; round < 50000; ++round) {
    std::string sql = "SELECT ", parameter;
    for (auto count = random() % 9; count > 0; --count) sql += pieces[random() % std::size(pieces)];
    for (auto count = random() % 4; count > 0; --count) parameter += pieces[random() % std::size(pieces)];
    std::string plain;
    try {
      plain = postgres(sql, {{sdk::value(parameter)}}, round % 2 == 0);
    } catch (const sdk::Failure&) {
      continue;
    }
    ++accepted;
    ASSERT_EQ(outside_quotes(plain, false), outside_quotes(plain, true)) << sql;
    ASSERT_EQ(outside_quotes(plain, false).find_first_of(";{$"), std::string::npos) << sql;
  }
  EXPECT_GT(accepted, 5000);
}

TEST(Secrets, HidesEachPasswordOfAUrlAndItsPieces) {
  for (const char* url : {"jdbc:x://me:hunter2@host/db", "jdbc:x://host/db?user=me&PassWord=hunter2&ssl=1",
                          "jdbc:x://host?password=a;hunter2", "jdbc:oracle:thin:me/hunter2@host",
                          "jdbc:x:host;OAuthClientSecret=hunter2;", "jdbc:x://host?password=hunter%32",
                          "odbc:DSN=host;PWD = {a;}}hunter2}", "jdbc:x://me:a@hunter2@host"}) {
    sluice_login login{};
    login.url = sdk::text(url);
    const Secrets secrets(login);
    EXPECT_EQ(secrets.hidden_in("no HUNTER2 on host"), "no *** on host") << url;
    EXPECT_EQ(secrets.hidden_in(std::string("for ") + url), "for ***");
  }
}

}  // namespace
}  // namespace sluice::bridge
