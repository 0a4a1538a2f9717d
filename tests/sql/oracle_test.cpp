#include <gmock/gmock.h>
#include <pg_query.h>
#include <sqlite3.h>

#include <map>
#include <memory>
#include <nlohmann/json.hpp>

#include "sql/builtins.hpp"
#include "sql/generator.hpp"
#include "sql/support.hpp"

namespace sluice::sql {
namespace {

using Names = std::set<std::string>;

/// Adds the real tables in a part of libpg_query's tree, where `ctes` are in reach.
void collect_tables(const nlohmann::json& node, Names ctes, Names& tables) {
  if (!node.is_structured()) return;
  if (node.contains("relname") && !ctes.contains(node["relname"])) tables.insert(node["relname"]);
  if (node.contains("withClause")) {
    const auto& with = node["withClause"];
    if (with.value("recursive", false)) {
      for (const auto& cte : with["ctes"]) ctes.insert(cte["CommonTableExpr"]["ctename"]);
    }
    for (const auto& cte : with["ctes"]) {
      collect_tables(cte, ctes, tables);
      ctes.insert(cte["CommonTableExpr"]["ctename"]);
    }
  }
  for (const auto& child : node.items()) {
    if (child.key() != "withClause") collect_tables(child.value(), ctes, tables);
  }
}

TEST(Oracle, AgreesWithLibpgQueryOnKindAndTables) {
  const std::map<std::string, StatementKind> kinds{{"SelectStmt", StatementKind::query},
                                                   {"InsertStmt", StatementKind::insert},
                                                   {"UpdateStmt", StatementKind::update},
                                                   {"DeleteStmt", StatementKind::delete_}};
  for (unsigned seed = 0; seed < 300; ++seed) {
    const std::string sql = Generator(postgres, seed).statement();
    const PgQueryParseResult result = pg_query_parse(sql.c_str());
    ASSERT_EQ(result.error, nullptr) << result.error->message << "\n" << sql;
    const auto root = nlohmann::json::parse(result.parse_tree)["stmts"][0]["stmt"];
    pg_query_free_parse_result(result);
    Names tables;
    collect_tables(root, {}, tables);

    const Statement statement = parse(sql, postgres);
    ASSERT_EQ(statement.kind, kinds.at(root.begin().key())) << sql;
    ASSERT_EQ(table_names(statement), tables) << sql;
    ASSERT_EQ(outcome(sql, postgres) == "passes", statement.kind == StatementKind::query) << sql;
  }
}

class SqliteOracle : public testing::Test {
 protected:
  SqliteOracle() {
    sqlite3* opened = nullptr;
    sqlite3_open(":memory:", &opened);
    database.reset(opened);
  }

  bool prepares(const std::string& sql) {
    sqlite3_stmt* prepared = nullptr;
    const int status = sqlite3_prepare_v2(database.get(), sql.c_str(), -1, &prepared, nullptr);
    sqlite3_finalize(prepared);
    return status == SQLITE_OK;
  }

  std::vector<std::string> column(const char* sql) {
    std::vector<std::string> values;
    const auto add = [](void* list, int, char** row, char**) {
      static_cast<std::vector<std::string>*>(list)->emplace_back(row[0]);
      return 0;
    };
    EXPECT_EQ(sqlite3_exec(database.get(), sql, add, &values, nullptr), SQLITE_OK);
    return values;
  }

  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database{nullptr, sqlite3_close};
};

TEST_F(SqliteOracle, AgreesWithTheAuthorizerOnKindAndTables) {
  column("CREATE TABLE t0(a); CREATE TABLE t1(a); CREATE TABLE t2(a); CREATE TABLE t3(a)");
  struct Seen {
    StatementKind kind = StatementKind::query;
    Names tables;
  } seen;
  const auto authorizer = [](void* context, int action, const char* table, const char* read, const char*,
                             const char*) {
    Seen& out = *static_cast<Seen*>(context);
    if (action == SQLITE_INSERT) out.kind = StatementKind::insert;
    if (action == SQLITE_UPDATE) out.kind = StatementKind::update;
    if (action == SQLITE_DELETE) out.kind = StatementKind::delete_;

    // A read with no column may be of a CTE.
    const bool writes = action == SQLITE_INSERT || action == SQLITE_UPDATE || action == SQLITE_DELETE;
    if (writes || (action == SQLITE_READ && *read != '\0')) out.tables.insert(table);
    return SQLITE_OK;
  };
  sqlite3_set_authorizer(database.get(), authorizer, &seen);

  int compared = 0;
  for (unsigned seed = 0; seed < 2000; ++seed) {
    const std::string sql = Generator(sqlite, seed).statement();
    seen = {};
    // SQLite takes a CTE that names its own table for a circle.
    if (!prepares(sql)) continue;
    const Statement statement = parse(sql, sqlite);
    ASSERT_EQ(statement.kind, seen.kind) << sql;
    ASSERT_EQ(table_names(statement), seen.tables) << sql;
    ++compared;
  }
  EXPECT_GT(compared, 400);
}

TEST_F(SqliteOracle, EveryFunctionIsJudged) {
  const auto names = column("SELECT DISTINCT name FROM pragma_function_list WHERE name NOT LIKE '->%'");
  EXPECT_GT(names.size(), 100);
  for (const std::string& name : names) {
    EXPECT_NE(judge_call(sqlite, {.schema = {}, .name = name, .span = {}}).kind,
              FunctionVerdict::Kind::unlisted)
        << name;
  }
}

TEST_F(SqliteOracle, EveryPragmaReportsButThoseThatAct) {
  Names refused;
  for (const std::string& name : column("PRAGMA pragma_list")) {
    if (outcome("PRAGMA " + name, sqlite) != "passes") refused.insert(name);
  }
  EXPECT_THAT(refused, testing::ElementsAre("case_sensitive_like", "incremental_vacuum", "optimize",
                                            "shrink_memory", "wal_checkpoint"));
}

}  // namespace
}  // namespace sluice::sql
