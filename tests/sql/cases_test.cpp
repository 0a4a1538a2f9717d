#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "sql/builtins.hpp"
#include "sql/support.hpp"

namespace sluice::sql {
namespace {

using testing::StartsWith;

/// Calls `check` with each case of cases.jsonl on each server that it holds for.
void for_each_case(
    const std::function<void(const std::string& sql, const Syntax&, const std::string& code)>& check) {
  const std::map<std::string, std::vector<Syntax>> servers{
      {"postgres", {syntax_of("postgres", 150000), postgres}},
      {"postgres-18", {postgres}},
      {"mysql", {mysql, mariadb}},
      {"mysql-8.4", {mysql}},
      {"mariadb", {mariadb}},
      {"sqlite", {sqlite}},
      {"duckdb", {duckdb}},
  };
  std::ifstream file(SLUICE_SQL_CASES);
  int count = 0;
  for (std::string line; std::getline(file, line); ++count) {
    const auto sample = nlohmann::json::parse(line);
    for (const std::string engine : sample["engines"]) {
      for (const Syntax& syntax : servers.at(engine)) {
        SCOPED_TRACE(std::string(syntax.dialect->name) + " " + line);
        check(sample["sql"], syntax, sample.value("refused", ""));
      }
    }
  }
  EXPECT_GT(count, 300);
}

TEST(Cases, ReadsPassAndTheRestGetTheirCode) {
  for_each_case([](const std::string& sql, const Syntax& syntax, const std::string& code) {
    EXPECT_THAT(outcome(sql, syntax), StartsWith(code.empty() ? "passes" : "[" + code + "]"));
  });
}

TEST(Cases, ReadsAreWhollyAnalysedAndCallOnlyKnownFunctions) {
  for_each_case([](const std::string& sql, const Syntax& syntax, const std::string& code) {
    if (!code.empty()) return;
    const Statement statement = parse(sql, syntax);
    EXPECT_TRUE(statement.analysed);
    if (syntax.dialect->catalog_lists_builtins) return;
    for (const Call& call : statement.calls) {
      EXPECT_EQ(judge_call(syntax, call).kind, FunctionVerdict::Kind::harmless) << call.name;
    }
  });
}

bool mentions(const std::string& sql, std::initializer_list<std::string_view> parts) {
  return std::any_of(parts.begin(), parts.end(),
                     [&sql](auto part) { return sql.find(part) != std::string::npos; });
}

TEST(Cases, TheTreeAloneRefusesAllButWhatIsInComments) {
  for_each_case([](const std::string& sql, const Syntax& syntax, const std::string& code) {
    if (code.empty() || mentions(sql, {"/*+", "/*M!"})) return;
    EXPECT_NE(outcome(sql, syntax, check_tree), "passes");
  });
}

TEST(Cases, TheTokensAloneRefuseAllButWhatNeedsResolvedNames) {
  for_each_case([](const std::string& sql, const Syntax& syntax, const std::string& code) {
    if (code.empty() || mentions(sql, {"g.pg_advisory_lock", "pg_stats", "FROM pragma_optimize"})) return;
    EXPECT_NE(outcome(sql, syntax, scan_tokens), "passes");
  });
}

}  // namespace
}  // namespace sluice::sql
