#include <gmock/gmock.h>

#include "sql/support.hpp"

namespace sluice::sql {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A leaf as its text, and any other node as "(its token, its children)".
std::string shape(const Statement& statement, Index index) {
  const Node& node = statement.tree[index];
  if (node.first_child == no_index) return std::string(statement.text(node.span));
  std::string result = "(" + std::string(statement.text(statement.tokens[node.token].span));
  for (Index child = node.first_child; child != no_index; child = statement.tree[child].next_sibling) {
    result += " " + shape(statement, child);
  }
  return result + ")";
}

std::string expression_shape(const std::string& expression, const Syntax& syntax) {
  const Statement statement = parse("SELECT " + expression, syntax);
  const Tree& tree = statement.tree;
  return shape(statement,
               tree[tree.child(tree.child(statement.root, NodeKind::select), NodeKind::output)].first_child);
}

std::vector<NodeKind> clauses(const Statement& statement) {
  std::vector<NodeKind> kinds;
  const Tree& tree = statement.tree;
  for (Index child = tree[statement.root].first_child; child != no_index; child = tree[child].next_sibling) {
    kinds.push_back(tree[child].kind);
  }
  return kinds;
}

/// The table behind the qualifier of the column named `x`, or "?".
std::string owner_of_x(std::string_view sql, const Syntax& syntax = postgres) {
  const Statement statement = parse(sql, syntax);
  const auto column = std::find_if(statement.columns.begin(), statement.columns.end(),
                                   [](const ColumnRef& c) { return c.name == "x"; });
  if (column->item == no_index) return "?";
  const FromItem& item = statement.items[column->item];
  return std::string(item.kind == FromItem::Kind::table ? statement.tables[item.target].name : item.name);
}

std::vector<std::string> column_names(std::string_view sql, const Syntax& syntax) {
  const Statement statement = parse(sql, syntax);
  std::vector<std::string> names;
  names.reserve(statement.columns.size());
  for (const ColumnRef& column : statement.columns) names.emplace_back(column.star ? "*" : column.name);
  return names;
}

TEST(Tree, OperatorsBindAsInEachDialect) {
  EXPECT_EQ(expression_shape("a OR b AND NOT c = 1 + 2 * -d OR e", postgres),
            "(OR a (AND b (NOT (= c (+ 1 (* 2 (- d)))))) e)");
  EXPECT_EQ(expression_shape("a NOT BETWEEN 1 AND 2 AND b IS NOT NULL", postgres),
            "(AND (NOT (BETWEEN a 1 2)) (NOT (NULL b)))");
  EXPECT_EQ(expression_shape("a || b + c = d", postgres), "(= (|| a (+ b c)) d)");
  EXPECT_EQ(expression_shape("a || b + c = d", sqlite), "(= (+ (|| a b) c) d)");
  EXPECT_EQ(expression_shape("a || b + c = d", mysql), "(|| a (= (+ b c) d))");
  EXPECT_EQ(expression_shape("-a[1]::numeric(3, 1)", postgres), "(- (:: ([ a 1) numeric(3, 1)))");
}

TEST(Tree, WritesHaveTheirClausesAndMarkWhatTheyWrite) {
  using enum NodeKind;
  const Statement upsert = parse(
      "WITH a AS (TABLE b) INSERT INTO a (x) SELECT * FROM a ON CONFLICT (x) DO UPDATE SET x = 1 RETURNING *",
      postgres);
  EXPECT_THAT(clauses(upsert), ElementsAre(with, table, names, query, on_conflict, returning));
  ASSERT_EQ(upsert.tables.size(), 2);
  EXPECT_FALSE(upsert.tables[0].written);
  EXPECT_TRUE(upsert.tables[1].written);
  EXPECT_THAT(clauses(parse("UPDATE a SET (x, y) = (1, 2), z[1] = DEFAULT FROM b WHERE p", postgres)),
              ElementsAre(from, set, from, where));
  EXPECT_THAT(clauses(parse("DELETE a.* FROM a JOIN b ON p WHERE q", mysql)),
              ElementsAre(names, from, where));
  EXPECT_THAT(clauses(parse("DELETE FROM a USING a JOIN b", mysql)), ElementsAre(names, from));
  EXPECT_THAT(clauses(parse("DELETE FROM a ORDER BY x LIMIT 1 RETURNING x", mariadb)),
              ElementsAre(from, order_by, limit, returning));
  EXPECT_THAT(clauses(parse("INSERT a VALUE (1) AS n ON DUPLICATE KEY UPDATE x = (VALUES(x) + n.x)", mysql)),
              ElementsAre(table, query, on_conflict));
  EXPECT_THAT(clauses(parse("MERGE INTO a USING b ON p WHEN MATCHED AND q THEN UPDATE SET x = 1 "
                            "WHEN NOT MATCHED BY TARGET THEN INSERT (x) VALUES (1)",
                            postgres)),
              ElementsAre(table, table, on, merge_action, merge_action));
}

TEST(Tree, AWriteInUnfamiliarSyntaxIsStillClassified) {
  const Statement statement = parse("WITH a AS (TABLE b) DELETE FROM t WHERE CURRENT OF c", postgres);
  EXPECT_EQ(statement.kind, StatementKind::delete_);
  EXPECT_FALSE(statement.analysed);
  EXPECT_THAT(statement.tables, IsEmpty());
  EXPECT_EQ(parse("UPDATE t SET v = 'never closed", mysql).kind, StatementKind::update);
}

TEST(Tree, OnlyTheOutermostOrderByOrdersTheResult) {
  EXPECT_TRUE(parse("SELECT 1 UNION SELECT 2 ORDER BY 1", postgres).ordered);
  EXPECT_TRUE(parse("((SELECT 1 ORDER BY 1)) LIMIT 1", postgres).ordered);
  EXPECT_FALSE(parse("(SELECT 1 ORDER BY 1) UNION SELECT 2", postgres).ordered);
  EXPECT_FALSE(
      parse("SELECT rank() OVER (ORDER BY a) FROM (SELECT a FROM t ORDER BY a) x", postgres).ordered);
}

TEST(Scopes, AQualifierMeansTheNearestItemThatTheEngineSees) {
  EXPECT_EQ(owner_of_x("SELECT (SELECT a.x FROM inner_t a) FROM outer_t a"), "inner_t");
  EXPECT_EQ(owner_of_x("SELECT (SELECT 1 FROM sibling a, (SELECT a.x) d) FROM outer_t a"), "outer_t");
  EXPECT_EQ(owner_of_x("SELECT (SELECT 1 FROM sibling a, LATERAL (SELECT a.x) d) FROM outer_t a"), "sibling");
  EXPECT_EQ(owner_of_x("SELECT (SELECT 1 FROM f(a.x), later a) FROM outer_t a"), "outer_t");
  EXPECT_EQ(owner_of_x("SELECT (SELECT 1 FROM sibling a, b JOIN c ON a.x) FROM outer_t a"), "outer_t");
  EXPECT_EQ(owner_of_x("SELECT (SELECT 1 FROM sibling a JOIN b JOIN c ON a.x ON p) FROM outer_t a"),
            "outer_t");
  EXPECT_EQ(owner_of_x("SELECT (SELECT a.x FROM (hidden a JOIN b ON p) j) FROM outer_t a"), "outer_t");
  EXPECT_EQ(owner_of_x("SELECT 1 FROM (hidden a JOIN b ON a.x) j"), "hidden");
  EXPECT_EQ(owner_of_x("SELECT 1 FROM t a ORDER BY a.x"), "t");
  EXPECT_EQ(owner_of_x("SELECT t.x FROM t a"), "?");
  EXPECT_EQ(owner_of_x("SELECT 1 FROM b JOIN c ON A.x, later a", sqlite), "later");
}

TEST(Scopes, ASchemaTellsTablesOfOneNameApart) {
  const Statement statement = parse("SELECT b.t.x FROM a.t, b.t", postgres);
  EXPECT_EQ(statement.columns[0].item, 1);
  EXPECT_EQ(statement.calls[0].item, 1);
}

TEST(Scopes, ACteHidesATableOnlyWhereTheEngineLetsIt) {
  const auto tables = [](std::string_view sql, const Syntax& syntax) {
    return table_names(parse(sql, syntax));
  };
  const std::string_view forward = "WITH a AS (SELECT * FROM b), b AS (SELECT 1) SELECT * FROM a";
  EXPECT_THAT(tables(forward, postgres), ElementsAre("b"));
  EXPECT_THAT(tables(forward, sqlite), IsEmpty());
  EXPECT_THAT(tables("WITH a AS (SELECT 1) SELECT * FROM s.a", postgres), ElementsAre("a"));
  EXPECT_THAT(tables("WITH a AS (SELECT 1) SELECT * FROM A", mysql), ElementsAre("A"));
  EXPECT_THAT(tables("WITH a AS (SELECT 1) SELECT * FROM A", mariadb), IsEmpty());
  const std::string_view nested = "WITH a AS (SELECT 1) SELECT (WITH b AS (SELECT * FROM a) SELECT * FROM b)";
  EXPECT_THAT(tables(nested, mysql), IsEmpty());
  EXPECT_THAT(tables(nested, mariadb), ElementsAre("a"));
  EXPECT_THAT(tables("WITH a AS (SELECT 1) (WITH b AS (SELECT 1) SELECT * FROM a)", mysql), ElementsAre("a"));
}

TEST(Lists, SyntaxWordsInACallAreNoColumns) {
  EXPECT_THAT(column_names("SELECT extract(year FROM a), trim(BOTH b FROM c), json_object(key VALUE value), "
                           "f(n => d), date '2024-01-01', count(*), t.*",
                           postgres),
              ElementsAre("a", "b", "c", "key", "value", "d", "*"));
  EXPECT_THAT(column_names("SELECT timestampdiff(day, a, b), convert(c, char), _d 'alias', _utf8'e', "
                           "MATCH (f) AGAINST (g IN BOOLEAN MODE), date(h) 'alias'",
                           mysql),
              ElementsAre("a", "b", "c", "_d", "f", "g", "h"));
}

TEST(Lists, CallsAreFoundInEverySpelling) {
  const Statement statement =
      parse("SELECT s.f(1, 2), (a).g, a <-> b, a + b, coalesce(mode() WITHIN GROUP (ORDER BY a)) FROM h(1)",
            postgres);
  std::vector<std::tuple<std::string_view, Spelling, std::uint32_t>> calls;
  calls.reserve(statement.calls.size());
  for (const Call& call : statement.calls) calls.emplace_back(call.name, call.spelling, call.arguments);
  using testing::FieldsAre;
  EXPECT_THAT(calls,
              ElementsAre(FieldsAre("f", Spelling::call, 2), FieldsAre("g", Spelling::field, 1),
                          FieldsAre("<->", Spelling::operator_, 2), FieldsAre("mode", Spelling::call, 1),
                          FieldsAre("h", Spelling::table_function, 1)));
}

TEST(Lists, SyntaxOfALaterVersionIsACallOnAnEarlierOne) {
  EXPECT_THAT(parse("SELECT json_value(a, b)", postgres).calls, IsEmpty());
  EXPECT_EQ(parse("SELECT json_value(a, b)", syntax_of("postgres", 160000)).calls.size(), 1);
  EXPECT_EQ(parse(R"(SELECT "coalesce"(a), s.trim(b))", postgres).calls.size(), 2);
}

TEST(Lists, ReportsNameTheirTableOrSayThatTheyListMany) {
  const Statement columns = parse("SHOW FULL COLUMNS FROM t IN db LIKE 'a%'", mysql);
  EXPECT_EQ(columns.tables.at(0).schema, "db");
  EXPECT_FALSE(columns.lists_metadata);
  EXPECT_THAT(table_names(parse("DESC comment", mysql)), ElementsAre("comment"));
  EXPECT_THAT(table_names(parse("PRAGMA table_info('T')", sqlite)), ElementsAre("t"));
  EXPECT_THAT(table_names(parse("SELECT 1 IN a FROM pragma_table_info('b'), c('x')", sqlite)),
              ElementsAre("a", "b", "c"));
  EXPECT_TRUE(parse("SHOW TABLE STATUS", mysql).lists_metadata);
  EXPECT_TRUE(parse("SELECT * FROM pragma_table_list", sqlite).lists_metadata);
  EXPECT_TRUE(parse("SELECT * FROM pragma_table_info('a' || 'b')", sqlite).lists_metadata);
  EXPECT_FALSE(parse("SHOW GLOBAL VARIABLES", mysql).lists_metadata);
}

TEST(Errors, SayWhereATypoIsAndWhatWasExpected) {
  EXPECT_THAT(
      outcome("SELECT a, FROM t", postgres),
      HasSubstr(
          R"(line 1, column 11: expected an expression (a reserved word needs quotes to be a name) after ",", found "FROM")"));
  EXPECT_THAT(outcome("SELECT a\nFROM t ORDER a", mysql),
              HasSubstr(R"(line 2, column 14: expected BY after "ORDER")"));
  EXPECT_THAT(outcome("SELEC 1", sqlite), HasSubstr("expected a statement such as SELECT"));
  EXPECT_THAT(outcome("SELECT (1", sqlite), HasSubstr("column 8: this ( is never closed"));
  EXPECT_THAT(outcome("DESCRIBE t", postgres), HasSubstr("get_columns"));
  EXPECT_THAT(outcome("SELECT 1 a 'secret'", postgres), testing::Not(HasSubstr("secret")));
}

TEST(Limits, NoStatementAndTooLongAOneAreInvalidArguments) {
  EXPECT_THAT(outcome(" ; -- nothing", postgres), HasSubstr("[INVALID_ARGUMENT]"));
  EXPECT_EQ(outcome("SELECT 1" + std::string(max_sql_bytes - 8, ' '), postgres), "passes");
  EXPECT_THAT(outcome("SELECT 1" + std::string(max_sql_bytes - 7, ' '), postgres),
              HasSubstr("[INVALID_ARGUMENT]"));
}

TEST(Limits, FlatChainsPassAtAnyLength) {
  const std::vector<std::array<std::string, 3>> chains{
      {"SELECT 1", "+1", ""},
      {"SELECT 1 IN (1", ",1", ")"},
      {"SELECT 1", " UNION ALL SELECT 1", ""},
      {"SELECT a", " OR a AND a", ""},
      {"SELECT a", "::int", ""},
      {"SELECT 1 FROM t", " JOIN t ON t.a", ""},
      {"SELECT CASE", " WHEN a THEN a", " END"},
      {"WITH c AS (SELECT 1)", ", c AS (TABLE c)", " TABLE c"},
  };
  for (const auto& [start, link, end] : chains) {
    EXPECT_EQ(outcome(std::string(start).append(repeated(link, 20000)).append(end), postgres), "passes")
        << link;
  }
}

TEST(Limits, EveryKindOfNestingIsBounded) {
  const std::vector<std::array<std::string, 4>> nests{
      {"SELECT ", "(", "1", ")"},
      {"", "(", "SELECT 1", ")"},
      {"SELECT ", "(SELECT ", "1", ")"},
      {"SELECT ", "f(", "1", ")"},
      {"SELECT ", "NOT ", "a", ""},
      {"SELECT ", "- ", "a", ""},
      {"SELECT ", "CASE WHEN a THEN ", "1", " END"},
      {"SELECT ARRAY", "[", "1", "]"},
      {"SELECT * FROM ", "(", "t", ")"},
      {"SELECT * FROM ", "(SELECT * FROM ", "t", ") x"},
      {"SELECT 1 GROUP BY ", "GROUPING SETS (", "a", ")"},
      {"SELECT * FROM json_table", "(NESTED 'p' COLUMNS ", "(a int)", ")"},
      {"", "WITH c AS (", "SELECT 1", ") SELECT 1"},
  };
  for (const auto& nest : nests) {
    const auto nested = [&nest](std::size_t depth) {
      return nest[0] + repeated(nest[1], depth) + nest[2] + repeated(nest[3], depth);
    };
    EXPECT_EQ(outcome(nested(240), postgres), "passes") << nest[1];
    EXPECT_THAT(outcome(nested(20000), postgres), HasSubstr("nests more than 500 levels")) << nest[1];
  }
}

}  // namespace
}  // namespace sluice::sql
