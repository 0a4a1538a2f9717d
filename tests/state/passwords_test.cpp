#include "state/passwords.hpp"

#include <gmock/gmock.h>

#include <array>
#include <fstream>
#include <random>

#include "state/stored_text.hpp"

namespace sluice::state {
namespace {

using testing::HasSubstr;
using testing::Not;

sql::Syntax syntax_of(std::string_view dialect) {
  return sql::find_dialect(dialect)->default_syntax();
}

std::string hidden(std::string sql, std::string_view dialect) {
  std::string none;
  hide_passwords(sql, none, syntax_of(dialect));
  return sql;
}

struct PasswordCase {
  std::string dialect, sql, expected;
};

std::vector<PasswordCase> password_cases() {
  constexpr std::string_view opening = "«", closing = "»";
  std::vector<PasswordCase> cases;
  std::ifstream file(SLUICE_PASSWORD_CASES);
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line[0] == '#') continue;
    PasswordCase& one = cases.emplace_back(PasswordCase{line.substr(0, line.find(' ')), "", ""});
    one.sql = one.expected = line.substr(one.dialect.size() + 1);
    for (std::size_t at = 0; (at = one.expected.find(opening)) != std::string::npos;) {
      one.expected.replace(at, one.expected.find(closing) + closing.size() - at, "***");
      for (const std::string_view mark : {opening, closing}) one.sql.erase(one.sql.find(mark), mark.size());
    }
  }
  return cases;
}

TEST(Passwords, OnlyThePasswordOfEachCaseIsHidden) {
  const std::vector<PasswordCase> cases = password_cases();
  ASSERT_GT(cases.size(), 50U);
  for (const PasswordCase& one : cases) EXPECT_EQ(hidden(one.sql, one.dialect), one.expected);
}

TEST(Passwords, NoneShowsAmidRandomDebris) {
  constexpr std::array debris = {"'",  "\"", "(",    ")",        "/*",  "*/",      "--",  "\n",
                                 "$$", "\\", ";",    "a ",       "=",   "#",       "$a$", "?",
                                 "`",  ",",  "\xff", "password", "://", " values "};
  constexpr std::array clauses = {" PASSWORD 'hunter2' ", " IDENTIFIED BY 'hunter2' ", " pwd='hunter2' "};
  constexpr std::array dialects = {"postgres", "mariadb", "mysql", "sqlite", "duckdb", "standard"};
  std::minstd_rand random(7);
  const auto any_of = [&](const auto& choices) { return choices.at(random() % choices.size()); };
  for (int round = 0; round < 20'000; ++round) {
    std::string sql;
    for (auto count = random() % 5; count > 0; --count) sql += any_of(debris);
    sql += any_of(clauses);
    for (auto count = random() % 5; count > 0; --count) sql += any_of(debris);
    const char* dialect = any_of(dialects);
    ASSERT_THAT(hidden(sql, dialect), Not(HasSubstr("hunter2"))) << dialect << ": " << sql;
  }
}

TEST(Passwords, AParameterIsHiddenWhereALiteralWouldBe) {
  const auto parameters_of = [](std::string sql, std::string parameters) {
    hide_passwords(sql, parameters, syntax_of("postgres"));
    return parameters;
  };
  EXPECT_EQ(parameters_of("INSERT INTO u (name, password) VALUES (?, ?)", R"(["a","b"])"), R"(["a","***"])");
  EXPECT_EQ(parameters_of("UPDATE u SET password = $2 WHERE id = $1", R"([1,"b"])"), R"([1,"***"])");
  EXPECT_EQ(parameters_of("DELETE FROM t WHERE a = $1;\nUPDATE u SET pwd = $1", R"([1,"b"])"),
            R"(["***","***"])");
  EXPECT_EQ(parameters_of("UPDATE t SET url = ?", R"(["mysql://a:b@c"])"), R"(["mysql://a:***@c"])");
  EXPECT_EQ(parameters_of("UPDATE t SET pass_rate = ?", "[1.10]"), "[1.10]");
}

TEST(StoredText, APlanThatLostAPasswordCannotBeRun) {
  std::string plan = "UPDATE u SET password = 'old'\nWHERE id = 1;";
  make_plan_storable(plan, syntax_of("postgres"));
  EXPECT_THAT(plan,
              testing::MatchesRegex("-- [^\n]+\n-- UPDATE u SET password = '\\*\\*\\*'\n-- WHERE id = 1;"));
}

TEST(StoredText, WhatADatabaseRefusesIsSpelledOutAndACutIsMarked) {
  std::string text("a\0\xffé\x01", 6);
  make_storable(text, 100);
  EXPECT_EQ(text, R"(a\x00\xffé\x01)");
  text = "aéé";
  make_storable(text, 4);
  EXPECT_EQ(text, "aé [cut: 5 bytes in all]");
}

}  // namespace
}  // namespace sluice::state
