#include "sql/lexer.hpp"

#include <gmock/gmock.h>

#include "sql/support.hpp"

namespace sluice::sql {
namespace {

using namespace std::string_view_literals;
using testing::HasSubstr;

/// The tokens' values, joined by "|", or the error.
std::string split(std::string_view sql, const Syntax& syntax, bool question_marks = false) {
  Statement statement;
  statement.syntax = syntax;
  try {
    tokenize(statement, sql, question_marks);
  } catch (const Error& error) {
    return error.text();
  }
  std::string result;
  for (const Token& token : statement.tokens) {
    if (token.kind != TokenKind::end) result += (result.empty() ? "" : "|") + std::string(token.value);
  }
  return result;
}

TEST(Lexer, FoldsNamesAsEachEngineDoes) {
  EXPECT_EQ(split(R"(Äb Cd "E""f")", postgres), "Äb|cd|E\"f");
  EXPECT_EQ(split("Cd `E``f`", mysql), "Cd|E`f");
  EXPECT_EQ(split(R"(Cd "Ef" [G"h] `I`)", sqlite), "cd|ef|g\"h|i");
}

TEST(Lexer, CutsPostgresNamesTo63BytesOnACharacterBoundary) {
  const std::string start(62, 'a');
  EXPECT_EQ(split(start + "bc", postgres), start + "b");
  EXPECT_EQ(split('"' + start + "é\"", postgres), start);
  EXPECT_EQ(split("U&\"" + start + "\\0062c\"", postgres), start + "b");
  EXPECT_EQ(split(start + "bc", mysql), start + "bc");
}

TEST(Lexer, DecodesUnicodeNames) {
  EXPECT_EQ(split(R"(U&"\0041\+01F600\D83D\DE00\\" u&"!00e9!!" /* c */ uescape '!')", postgres), "A😀😀\\|é!");
  for (const char* bad : {R"(U&"\00")", R"(U&"\D83D")", R"(U&"\0000")", R"(U&"\+110000")", R"(U&"a\")"}) {
    EXPECT_THAT(split(bad, postgres), HasSubstr("Unicode escape is not valid")) << bad;
  }
  EXPECT_THAT(split(R"(U&"a" UESCAPE E'!')", postgres), HasSubstr("UESCAPE takes one character"));
}

TEST(Lexer, OnlyPostgresEndsACommentAtALoneCarriageReturn) {
  EXPECT_EQ(split("a -- x\rb\nc", postgres), "a|b|c");
  EXPECT_EQ(split("a -- x\rb\nc", mysql), "a|c");
  EXPECT_EQ(split("a -- x\rb\nc", sqlite), "a|c");
  EXPECT_THAT(split("a -- x\rb\nc", standard), HasSubstr("lone carriage return"));
  EXPECT_EQ(split("a -- x\r\nc", standard), "a|c");
}

TEST(Lexer, OnlyPostgresNestsComments) {
  EXPECT_EQ(split("a /* /* */ b */ c", postgres), "a|c");
  EXPECT_EQ(split("a /* /* */ b", mysql), "a|b");
  EXPECT_EQ(split("a /*/ b", sqlite), "a");
  EXPECT_THAT(split("a /* /* */ b", postgres), HasSubstr("never closed"));
  EXPECT_THAT(split("a /* /* */ b */", standard), HasSubstr("disagree"));
}

TEST(Lexer, BackslashesEndStringsByTheServersSetting) {
  Syntax plain = mysql;
  plain.backslash_escapes = false;
  Syntax escaping = postgres;
  escaping.backslash_escapes = true;
  const std::string_view text = R"('\' a -- ')";
  EXPECT_EQ(split(text, mysql), text);
  EXPECT_EQ(split(text, escaping), text);
  EXPECT_EQ(split(text, plain), R"('\'|a)");
  EXPECT_EQ(split(text, postgres), R"('\'|a)");
  EXPECT_EQ(split(R"(B'\' a -- ')", escaping), R"(B'\'|a)");
}

TEST(Lexer, QuotesFollowTheSqlMode) {
  Syntax modes = mariadb;
  modes.ansi_quotes = modes.bracket_quotes = true;
  EXPECT_EQ(split(R"("a\" [b]]'] -- ")", modes), R"(a\|b]')");
  EXPECT_EQ(split(R"("a\" [b]]'] -- ")", mariadb), R"("a\" [b]]'] -- ")");
}

TEST(Lexer, APostgresStringGoesOnAfterALineBreakUnderItsFirstRules) {
  EXPECT_EQ(split("E'a' -- c\n '\\' b'", postgres), "E'a' -- c\n '\\' b'");
  EXPECT_EQ(split("E'a' '\\' b", postgres), "E'a'|'\\'|b");
}

TEST(Lexer, ADollarQuoteEndsOnlyAtItsOwnTag) {
  EXPECT_EQ(split("$a$ $$ $A$ $b$a$ x$y$ $1", postgres), "$a$ $$ $A$ $b$a$|x$y$|$1");
  EXPECT_THAT(split("$a$ $b$", postgres), HasSubstr("never closed"));
}

TEST(Lexer, SplitsPostgresOperatorsAsTheServerDoes) {
  EXPECT_EQ(split("a=-1 b@-1 c*/**/d<->e+--f", postgres), "a|=|-|1|b|@-|1|c|*|d|<->|e|+");
}

TEST(Lexer, VersionedCommentsRunByServerAndVersion) {
  const std::string_view text =
      "/*! a */ /*!50600 b */ /*!80000 c */ /*!90000 d */ /*M! e */ /*!101000 f */ /*M!110000 g */";
  EXPECT_EQ(split(text, mysql), "a|b|c");
  EXPECT_EQ(split(text, mariadb), "a|b|e|f");
  EXPECT_EQ(split(text, postgres), "");
  Syntax unknown = mysql;
  unknown.server_version = 0;
  EXPECT_THAT(split(text, unknown), HasSubstr("is not known"));
  EXPECT_THAT(split("/*! a /* b */ c */", mysql), HasSubstr("disagree"));
  EXPECT_THAT(split("/*!99999 a /* b */ c */", mysql), HasSubstr("disagree"));
  EXPECT_THAT(split("/*! a", mysql), HasSubstr("never closed"));
}

TEST(Lexer, ANumberEndsWhereTheServerEndsIt) {
  EXPECT_EQ(split("1a 1e 1e1a 1.5a 0x1g 0x1f t.1e1 .5", mysql), "1a|1e|1e1|a|1.5|a|0x1g|0x1f|t|.|1e1|.5");
  EXPECT_EQ(split("a..8", mysql), "a|.|.8");
  EXPECT_THAT(split("f 1.e(1)", mysql), HasSubstr("exponent has no digits"));
  EXPECT_THAT(split("1from", postgres), HasSubstr("runs into a name"));
}

TEST(Lexer, RefusesNulOutsideAMysqlStringAndBrokenUtf8) {
  EXPECT_EQ(split("'a\0b'"sv, mysql), "'a\0b'"sv);
  for (const Syntax& syntax : {postgres, mysql, sqlite}) {
    EXPECT_THAT(split("a \0 b"sv, syntax), HasSubstr("NUL"));
    EXPECT_THAT(split("a -- \0\nb"sv, syntax), HasSubstr("NUL"));
    EXPECT_THAT(split("'\xBF'", syntax), HasSubstr("not valid UTF-8"));
  }
  EXPECT_THAT(split("'a\0b'"sv, postgres), HasSubstr("NUL"));
}

TEST(Lexer, RefusesASqliteParameterThatSwallowsQuotes) {
  EXPECT_THAT(split("$a(') ; b --')", sqlite), HasSubstr("runs into ("));
}

TEST(Statement, SendsNeitherAByteOrderMarkNorAFinalSemicolon) {
  EXPECT_EQ(parse("\xEF\xBB\xBF-- a\r\nSELECT 1 ; -- b", postgres).text(), "-- a\r\nSELECT 1 ");
  EXPECT_EQ(parse(";SELECT 1", sqlite).text(), "SELECT 1");
}

TEST(Statement, CountsPositionsInCharactersAcrossAnyLineEnding) {
  EXPECT_THAT(outcome("SELECT\r\n1,\r'雪' )", postgres), HasSubstr("line 3, column 5"));
}

TEST(Statement, NumbersQuestionMarksOnlyWhereAnOperandCanStand) {
  const std::string_view sql =
      "SELECT '?', j ? ?, j ?| ?, j @? ?, ?||?::text FROM t WHERE a=?AND b<-? LIMIT?";
  const Statement statement = parse(sql, postgres, true);
  EXPECT_EQ(statement.text_with_numbered_placeholders(),
            "SELECT '?', j ? $1, j ?| $2, j @? $3, $4 || $5 ::text FROM t WHERE a= $6 AND b<- $7 LIMIT $8");
  EXPECT_FALSE(statement.placeholders.front().counts_rows);
  EXPECT_TRUE(statement.placeholders.back().counts_rows);
  EXPECT_EQ(parse("SELECT j ? 'a'", postgres).parameter_count(), 0);
  EXPECT_EQ(parse("SELECT j ? $2", postgres, true).text_with_numbered_placeholders(), "SELECT j ? $2");
}

TEST(Statement, NumbersSqliteParametersAsSqliteDoes) {
  std::vector<std::uint32_t> numbers;
  for (const Placeholder& each : parse("SELECT ?, :a, ?5, @a, :a, ?", sqlite).placeholders) {
    numbers.push_back(each.number);
  }
  EXPECT_THAT(numbers, testing::ElementsAre(1, 2, 5, 6, 2, 7));
  EXPECT_THAT(outcome("SELECT $99999999999", postgres), HasSubstr("numbered from 1"));
}

}  // namespace
}  // namespace sluice::sql
