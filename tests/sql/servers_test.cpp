#include "sql/servers.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "sql/builtin_lists.hpp"
#include "sql/generator.hpp"
#include "sql/keyword.hpp"

namespace sluice::sql {
namespace {

using Verdict = FunctionVerdict::Kind;

template <typename Server>
class AnyServer : public testing::Test {
 protected:
  Server server;
  Syntax syntax = server.syntax();
};

using Servers = testing::Types<PostgresServer, MysqlServer>;
TYPED_TEST_SUITE(AnyServer, Servers);

TYPED_TEST(AnyServer, TakesNoKeywordForANameThatTheParserRefuses) {
  ASSERT_EQ(this->server.run("CREATE TABLE t (id INT, v VARCHAR(9))").error, "");
  constexpr std::array places{
      "SELECT {0}, t.{0}, ({0}), max({0}) FROM t",
      "SELECT 1 {0}, 2 AS {0}, (SELECT 3 {0}), count(*) {0} FROM t",
      "SELECT 1 AS {0}",
      "SELECT {0}.*, {0}.id FROM {0}",
      "SELECT * FROM t {0} WHERE id = 1",
      "SELECT * FROM t AS {0} JOIN t USING ({0})",
      "SELECT 1 FROM t WHERE {0} IN ({0}) AND {0} BETWEEN {0} AND {0} GROUP BY {0} ORDER BY {0} DESC",
      "SELECT CASE {0} WHEN {0} THEN {0} ELSE {0} END, CAST({0} AS char), substring({0} FROM {0} FOR {0}) "
      "FROM t",
      "SELECT sum(id) OVER (PARTITION BY {0} ORDER BY {0}) FROM t",
      "WITH {0}({0}) AS (SELECT 1) SELECT * FROM {0}",
  };
  for (const char* place : places) {
    for_each_word(keywords::list, [&](std::string_view word) {
      const std::string sql = fmt::format(fmt::runtime(place), word);
      const std::string verdict = outcome(sql, this->syntax);
      if (verdict == "passes") return;
      EXPECT_EQ(this->server.prepare(sql).error, TypeParam::syntax_error) << sql << "\n" << verdict;
    });
  }
}

TYPED_TEST(AnyServer, LooksOnlyForTablesThatTheParserLists) {
  for (const std::string name : {"t1", "t2", "t3"}) {
    ASSERT_EQ(this->server.run("CREATE TABLE " + name + " (a INT)").error, "");
  }
  int missed = 0;
  int hidden = 0;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    const std::string sql = Generator(this->syntax, seed).query(2);

    const bool listed = table_names(parse(sql, this->syntax)).contains("t0");
    const Reply reply = this->server.prepare(sql);
    ASSERT_NE(reply.error, TypeParam::syntax_error) << reply.message << "\n" << sql;
    if (reply.error == TypeParam::no_such_table) {
      ASSERT_TRUE(listed) << reply.message << "\n" << sql;
      ++missed;
    } else if (reply.error.empty()) {
      // With several WITH clauses, the list for MySQL errs on the safe side.
      const bool exact = this->syntax.dialect != mysql.dialect || sql.find("WITH") == sql.rfind("WITH");
      ASSERT_FALSE(listed && exact) << sql;
      hidden += sql.find("t0") != std::string::npos ? 1 : 0;
    }
  }
  EXPECT_GT(missed, 100);
  EXPECT_GT(hidden, 10);
}

TEST(PostgresBuiltins, EveryVolatileOneIsJudgedKnowingly) {
  PostgresServer server;
  const auto extensions = server
                              .run(
                                  "SELECT name FROM pg_available_extensions WHERE name IN ('adminpack', "
                                  "'amcheck', 'dblink', 'isn', "
                                  "'pageinspect', 'pg_buffercache', 'pg_freespacemap', 'pg_prewarm', "
                                  "'pg_stat_statements', 'pg_surgery', "
                                  "'pg_trgm', 'pg_visibility', 'pg_walinspect', 'pgcrypto', 'pgrowlocks', "
                                  "'pgstattuple', 'sslinfo', "
                                  "'tablefunc', 'uuid-ossp')")
                              .first_column;
  EXPECT_GT(extensions.size(), 10);
  for (const std::string& name : extensions) {
    ASSERT_EQ(server.run("CREATE EXTENSION IF NOT EXISTS \"" + name + "\"").message, "");
  }
  // Triggers, handlers and those that take `internal` cannot be called from SQL.
  const auto functions = server
                             .run(
                                 "SELECT pronargs || ' ' || proname FROM pg_proc WHERE provolatile = 'v' "
                                 "AND pronamespace::regnamespace::text IN ('pg_catalog', 'sql_test') "
                                 "AND prorettype::regtype::text !~ '^trigger$|_handler$' AND "
                                 "'internal'::regtype <> ALL (proargtypes) "
                                 "AND proname <> 'dblink_fdw_validator'")
                             .first_column;
  EXPECT_GT(functions.size(), 250);
  for (const std::string& function : functions) {
    const std::string name = function.substr(function.find(' ') + 1);
    const Call call{
        .schema = {}, .name = name, .span = {}, .arguments = static_cast<std::uint32_t>(std::stoi(function))};
    EXPECT_NE(judge_call(server.syntax(), call).kind, Verdict::unlisted) << name;
  }
}

TEST(PostgresBuiltins, WhatIsTakenForSyntaxReachesNoUsersFunction) {
  PostgresServer server;
  for_each_word(keywords::list, [&server](std::string_view word) {
    const std::string sql = fmt::format("SELECT {}(NULL::point)", word);
    if (outcome(sql, server.syntax()) != "passes" || !parse(sql, server.syntax()).calls.empty()) return;
    // PostgreSQL looks up its own syntax in pg_catalog alone, and says so.
    EXPECT_THAT(server.prepare(sql).message,
                testing::Not(testing::StartsWith(fmt::format("function {}(", word))));
  });
}

class MysqlBuiltins : public testing::Test {
 protected:
  /// Names that either server may know.
  std::set<std::string> candidates() {
    std::set<std::string> names;
    for (const Builtins* builtins : {&mysql_builtins(), &mariadb_builtins()}) {
      for (const auto& entry : builtins->functions) names.emplace(entry.first);
    }
    for_each_word(keywords::list, [&names](std::string_view word) { names.emplace(word); });
    return names;
  }

  bool seeks_stored_function(const std::string& sql) {
    const std::string error = server.prepare(sql).error;
    return error == "1305" || error == "1630";
  }

  bool trusted(const std::string& sql) {
    if (outcome(sql, syntax) != "passes") return false;
    const Statement statement = parse(sql, syntax);
    return std::all_of(statement.calls.begin(), statement.calls.end(), [this](const Call& call) {
      return judge_call(syntax, call).kind == Verdict::harmless;
    });
  }

  MysqlServer server;
  Syntax syntax = server.syntax();
};

TEST_F(MysqlBuiltins, NoTrustedCallReachesAStoredFunction) {
  ASSERT_TRUE(seeks_stored_function("SELECT sum (1)"));
  for (const std::string& name : candidates()) {
    for (const char* call :
         {"{}()", "{}(1)", "{}(1, 1)", "{}(1, 1, 1)", "{} (1)", "{} (1, 1)", "`{}`(1)", "abs({}(1))"}) {
      const std::string sql = "SELECT " + fmt::format(fmt::runtime(call), name);
      EXPECT_FALSE(trusted(sql) && seeks_stored_function(sql)) << sql;
    }
  }
}

TEST_F(MysqlBuiltins, EveryDocumentedOneIsJudged) {
  const bool is_mariadb = syntax.dialect == mariadb.dialect;
  const auto names =
      server
          .run(is_mariadb ? "SELECT function FROM information_schema.sql_functions"
                          : "SELECT name FROM mysql.help_topic WHERE name REGEXP '^[A-Z0-9_]+$' AND name NOT "
                            "REGEXP '^(INTERNAL_|CAN_ACCESS_|GET_DD_|IS_VISIBLE_DD)'")
          .first_column;
  EXPECT_GT(names.size(), 200);
  for (const std::string& name : names) {
    const std::string sql = "SELECT " + name + "(1, 1)";
    if (trusted(sql) || outcome(sql, syntax).find("is never run") != std::string::npos) continue;
    EXPECT_TRUE(seeks_stored_function(sql) || server.prepare(sql).error == MysqlServer::syntax_error) << sql;
  }
}

}  // namespace
}  // namespace sluice::sql
