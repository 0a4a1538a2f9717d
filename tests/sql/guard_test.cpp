#include <gmock/gmock.h>

#include "sql/builtins.hpp"
#include "sql/support.hpp"

namespace sluice::sql {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using Verdict = FunctionVerdict::Kind;

void expect_all(std::string_view start, const Syntax& syntax,
                std::initializer_list<std::string_view> statements) {
  for (const std::string_view sql : statements) {
    EXPECT_THAT(outcome(sql, syntax), StartsWith(std::string(start))) << sql;
  }
}

Verdict verdict_on(const std::string& call, const Syntax& syntax) {
  return judge_call(syntax, parse("SELECT " + call, syntax).calls.at(0)).kind;
}

TEST(Guard, PassesPlansAndReports) {
  expect_all("passes", postgres,
             {"EXPLAIN ANALYZE VERBOSE TABLE t", "EXPLAIN (FORMAT JSON, COSTS off) (SELECT 1)", "SHOW ALL",
              "SHOW TIME ZONE", "SHOW transaction isolation level", "SHOW pg_trgm.similarity_threshold"});
  for (const Syntax& syntax : {mysql, mariadb}) {
    expect_all("passes", syntax,
               {"EXPLAIN FORMAT=JSON SELECT 1", "DESC SELECT 1", "DESCRIBE db.t v", "DESC comment",
                "DESC partitions", "EXPLAIN t 'v%'", "EXPLAIN FOR CONNECTION 1", "SHOW CREATE TABLE `t`",
                "SHOW CREATE PROCEDURE p", "SHOW COUNT(*) WARNINGS", "SHOW ENGINE INNODB STATUS",
                "SHOW FULL PROCESSLIST", "SHOW INDEX FROM t WHERE Key_name = ?",
                "SHOW /*!50002 GLOBAL */ STATUS LIKE 'Com_delete'",
                "SELECT * FROM t PARTITION (p0, p1) a IGNORE KEY FOR ORDER BY (i)",
                "SELECT MATCH (a, b) AGAINST ('x' IN NATURAL LANGUAGE MODE WITH QUERY EXPANSION) FROM t"});
  }
  expect_all("passes", mysql,
             {"EXPLAIN ANALYZE SELECT 1", "SHOW GRANTS FOR CURRENT_USER()", "SHOW GRANTS FOR 'a'@'%'"});
  expect_all(
      "passes", mariadb,
      {"ANALYZE FORMAT=JSON SELECT 1", "SELECT * FROM t FOR SYSTEM_TIME AS OF TIMESTAMP '2024-01-01' a",
       "SELECT * FROM t FOR SYSTEM_TIME BETWEEN now() - INTERVAL 1 DAY AND now()",
       "SELECT * FROM t PROCEDURE ANALYSE()", "SELECT PREVIOUS VALUE FOR s", "SHOW BINLOG STATUS"});
  expect_all("passes", sqlite,
             {"EXPLAIN QUERY PLAN SELECT 1", "PRAGMA journal_mode;", "PRAGMA quick_check(5)",
              "PRAGMA table_list", "PRAGMA foreign_key_list = t"});
}

TEST(Guard, JudgesAWriteFirstHoweverItGoesOn) {
  expect_all(
      "[MCP_READ_ONLY]", postgres,
      {"DELETE FROM t; SELECT 'never closed", "DELETE FROM t WHERE (", "UPDATE t SET a = pg_advisory_lock(1)",
       "WITH a AS (SELECT 1 FOR UPDATE), d AS (DELETE FROM t WHERE CURRENT OF c) SELECT 1",
       "COPY (DELETE FROM t RETURNING *) TO STDOUT", "COPY t FROM stdin;\n1\t\\N\n\\."});
}

TEST(Guard, SaysWhatToDoNext) {
  EXPECT_THAT(outcome("SELECT 1; SELECT 2", mysql),
              HasSubstr("line 1, column 11. Send one statement in each call"));
  EXPECT_THAT(outcome("begin", postgres), HasSubstr("BEGIN at line 1, column 1 controls a transaction"));
  EXPECT_THAT(outcome("SELECT @n := @n + 1", mysql), HasSubstr("ROW_NUMBER()"));
  EXPECT_THAT(outcome("SELECT dblink('a', 'b')", postgres),
              HasSubstr("dblink() at line 1, column 8 works on another"));
}

TEST(Guard, RefusesHarmInACommentThatAnotherServerWouldRun) {
  expect_all("[SQL_BLOCKED]", mysql,
             {"SELECT 1 /*!99999 FOR UPDATE */", "SELECT 1 /*M! , get_lock('a', 1) */",
              "/*!99999 DROP */ SELECT 1"});
}

TEST(Guard, RefusesTheNestedCtesOnWhichMariadbRunsInCircles) {
  for (const char* sql : {"WITH t AS (WITH b AS (SELECT * FROM t) SELECT * FROM b) SELECT * FROM t",
                          "WITH a AS (WITH t AS (SELECT * FROM t) SELECT * FROM t) SELECT * FROM a"}) {
    EXPECT_THAT(outcome(sql, mariadb), HasSubstr("rename the CTE"));
    EXPECT_EQ(outcome(sql, mysql), "passes");
  }
  EXPECT_EQ(
      outcome("WITH a AS (SELECT 1), b AS (WITH c AS (SELECT * FROM a, t) SELECT * FROM c) SELECT * FROM b",
              mariadb),
      "passes");
}

TEST(Guard, ShowTakesNoCodeOutsideItsWhere) {
  expect_all("[SQL_BLOCKED]", mariadb,
             {"SHOW EXPLAIN FOR f()", "SHOW EXPLAIN FOR (SELECT 1)", "SHOW EXPLAIN FOR @a := 1"});
  EXPECT_EQ(table_names(parse("SHOW TABLES WHERE (SELECT 1 FROM secret)", mariadb)).count("secret"), 1);
}

TEST(Guard, AColumnMayHaveAHarmfulFunctionsName) {
  expect_all("passes", postgres,
             {"SELECT nextval, t.setval FROM t", "WITH crosstab(a) AS (SELECT 1) TABLE crosstab"});
  expect_all("[SQL_BLOCKED]", postgres, {"SELECT s.nextval FROM unnest(a) s", "SELECT $1.pg_read_file"});
}

TEST(Guard, SamplesInPgStatsAreReadOnlyForNamedTables) {
  expect_all("passes", postgres,
             {"SELECT * FROM pg_stats WHERE (n_distinct > 1 AND ('a' = tablename))",
              "SELECT * FROM pg_stats WHERE schemaname = 'public' AND n_distinct > 1",
              "SELECT s.most_common_vals FROM pg_stats s JOIN u ON p WHERE s.tablename IN ('a', 'b')",
              "SELECT s.tablename, null_frac, c.* FROM pg_stats s, pg_class c"});
  expect_all(
      "[SQL_BLOCKED] pg_stats", postgres,
      {"TABLE pg_stats", "SELECT * FROM pg_stats WHERE tablename = 'a' OR true",
       "SELECT * FROM pg_stats WHERE tablename = 'pg_'\n'authid'", "SELECT s FROM pg_catalog.pg_stats s",
       "SELECT s.to_json FROM pg_stats s", "SELECT i FROM pg_stats s(a, b, c, d, e, f, g, h, i)",
       "SELECT b.* FROM pg_stats a, pg_stats b WHERE a.tablename = 't'",
       "SELECT * FROM pg_stats WHERE tablename IN ('t', 'pg_authid')"});
}

TEST(Guard, TheStandardDialectRefusesWhatEnginesReadDifferently) {
  expect_all(
      "passes", standard,
      {"SELECT \"a\", DATE '2024-01-01' + INTERVAL '1' DAY FROM s.t WHERE b = ? FETCH FIRST 1 ROWS ONLY"});
  expect_all("[SQL_BLOCKED]", standard,
             {"SELECT 1 SHUTDOWN", "SELECT 1 DELETE FROM t", "SELECT $$'$$", "SELECT a ['] --']",
              "SELECT q'[']'", "SELECT 1 /*! , 2 */", "SELECT `a`"});
}

TEST(Guard, TheStandardDialectTakesTheCommonSqlOfSqlServerOracleAndDb2) {
  for (const char* sql :
       {"SELECT TOP 5 * FROM [Order Details] AS [d] WITH (NOLOCK) WHERE [d].[Unit Price] > 1",
        "SELECT DISTINCT TOP (?) PERCENT WITH TIES a, top FROM db.dbo.t ORDER BY a",
        "SELECT ISNULL(a, 0), LEN(b), DATEADD(day, 1, GETDATE()), CONVERT(varchar(10), c, 120), TRY_CAST(a "
        "AS int) FROM t",
        "SELECT * FROM t CROSS APPLY STRING_SPLIT(t.a, ',') s OUTER APPLY (SELECT TOP 1 b FROM u) x",
        "SELECT * FROM (SELECT a, b FROM t) s PIVOT (SUM(a) FOR b IN ([1], [2])) AS p",
        "SELECT NVL(a, 0), TO_CHAR(SYSDATE, 'YYYY') FROM t, u WHERE t.a = u.a(+) MINUS SELECT 1, 'a' FROM "
        "dual",
        "SELECT a FROM t WHERE b LIKE 'x\\_' ESCAPE '\\' FETCH FIRST 1 ROW ONLY WITH UR"}) {
    ASSERT_EQ(outcome(sql, standard), "passes") << sql;
    const Statement statement = parse(sql, standard);
    for (const Call& call : statement.calls)
      EXPECT_EQ(judge_call(standard, call).kind, Verdict::harmless) << call.name;
  }
  Syntax brackets = standard;
  brackets.bracket_quotes = true;
  EXPECT_EQ(table_names(parse("SELECT [Price (USD)] FROM [a]]'b]", brackets)), std::set<std::string>{"a]'b"});
}

TEST(Guard, TheStandardDialectRefusesAStatementThatFollowsWithoutASemicolon) {
  for (const std::string first :
       {"SELECT 1", "SELECT a FROM t", "SELECT TOP 1 a b FROM t u", "SHOW x", "(SELECT 1)"}) {
    for (const char* second : {"DELETE t",
                               "UPDATE t SET a = 1",
                               "INSERT t VALUES (1)",
                               "DROP TABLE t",
                               "EXEC p",
                               "EXEC ('x')",
                               "SELECT 2",
                               "WAITFOR DELAY '1:00'",
                               "DBCC FREEPROCCACHE",
                               "RAISERROR (a, b, c)",
                               "PRINT (a)",
                               "DENY ALL TO u",
                               "CHECKPOINT",
                               "RECONFIGURE",
                               "KILL 5",
                               "USE d",
                               "SET NOCOUNT ON",
                               "TRUNCATE TABLE t",
                               "COMMIT",
                               "DISABLE TRIGGER a ON t",
                               "BEGIN TRAN",
                               "IF (a) SHUTDOWN",
                               "RESTORE DATABASE d"}) {
      EXPECT_NE(outcome(first + ' ' + second, standard), "passes") << first << ' ' << second;
    }
  }
}

TEST(Guard, TheStandardDialectRefusesVendorsLocksAndSequences) {
  expect_all("[SQL_BLOCKED]", standard,
             {"SELECT a FROM t WITH (TABLOCKX)", "SELECT a FROM t WITH (NOLOCK, UPDLOCK)",
              "SELECT a FROM t u (XLOCK)", "SELECT a FROM t WITH RR USE AND KEEP EXCLUSIVE LOCKS",
              "SELECT s.NEXTVAL FROM dual", "SELECT a[s.nextval] FROM t", "SELECT ARRAY[NEXT VALUE FOR s]",
              "SELECT a[f(1)] FROM t", "SELECT top(1) FROM t", "SELECT 1 // '\n; DROP TABLE t --'",
              "SELECT 'a\\', '; DROP TABLE t --'"});
}

TEST(Guard, NoPlaceholderHidesInWhatIsPassedOver) {
  expect_all("[SQL_BLOCKED]", duckdb, {"EXPLAIN (FORMAT ?) SELECT 1", "SELECT 1::STRUCT(a ?)"});
}

TEST(Builtins, AMysqlNameIsHarmlessOnlyIfItReachesTheBuiltIn) {
  EXPECT_EQ(verdict_on("Sum(a)", mysql), Verdict::harmless);
  EXPECT_EQ(verdict_on("concat (a)", mysql), Verdict::harmless);
  for (const char* call : {"sum (a)", "sum/**/(a)", "`sum`(a)", "db.concat(a)", "nvl(a, b)", "cast (a)"}) {
    EXPECT_EQ(verdict_on(call, mysql), Verdict::unlisted) << call;
  }
  EXPECT_EQ(verdict_on("nvl(a, b)", mariadb), Verdict::harmless);
  EXPECT_EQ(verdict_on("point(a)", mariadb), Verdict::unlisted);
  EXPECT_EQ(verdict_on("regexp_like(a, b)", syntax_of("mysql", 50744)), Verdict::unlisted);
}

TEST(Builtins, AHarmfulNameIsHarmfulInAnySchema) {
  EXPECT_EQ(verdict_on("other.crosstab(a)", postgres), Verdict::harmful);
  EXPECT_EQ(verdict_on("db.`Load_File`(a)", mariadb), Verdict::harmful);
}

TEST(Builtins, KnowWhichCatalogsHoldCredentials) {
  EXPECT_TRUE(holds_credentials(*postgres.dialect, "", "pg_authid"));
  EXPECT_TRUE(holds_credentials(*postgres.dialect, "information_schema", "user_mapping_options"));
  EXPECT_FALSE(holds_credentials(*postgres.dialect, "public", "pg_authid"));
  EXPECT_FALSE(holds_credentials(*postgres.dialect, "", "pg_roles"));
  EXPECT_TRUE(holds_credentials(*mariadb.dialect, "MySQL", "Global_Priv"));
  EXPECT_FALSE(holds_credentials(*mysql.dialect, "shop", "user"));
  EXPECT_FALSE(holds_credentials(*sqlite.dialect, "", "user"));
}

}  // namespace
}  // namespace sluice::sql
