#pragma once

#include <fmt/core.h>

#include <functional>
#include <random>
#include <string>
#include <vector>

#include "sql/dialect.hpp"

namespace sluice::sql {

/// Random statements over tables t0 to t3, each with the one column `a`. CTEs take the same names, and
/// comments and strings hold decoys, so that only a parser that reads as the engine does finds the right
/// tables. Every query has one column, and every CTE is used.
class Generator {
 public:
  Generator(const Syntax& syntax, unsigned seed) : dialect_(syntax.dialect->name), random_(seed) {}

  std::string statement() {
    return pick({
        [&] { return query(3); },
        [&] { return query(3); },
        [&] { return query(2); },
        [&] { return "INSERT INTO " + table() + gap() + query(2); },
        [&] { return "UPDATE " + table() + " SET a = " + value(2) + " WHERE " + condition(2); },
        [&] { return "DELETE FROM " + table() + " WHERE " + condition(2); },
    });
  }

  std::string query(int depth) {
    // MariaDB 10.11 crashes or hangs on some WITH clauses inside a CTE.
    if (depth == 0 || below(2) == 0 || (dialect_ == "mariadb" && open_ctes_ > 0)) return compound(depth);
    const std::size_t first = below(4);
    std::string text = below(4) == 0 ? "WITH RECURSIVE " : "WITH ";
    std::string uses;
    for (std::size_t i = 0, count = 1 + below(2); i < count; ++i) {
      const std::string name = "t" + std::to_string((first + i) % 4);

      ++open_ctes_;
      text += (i == 0 ? "" : ", ") + name + "(a) AS (" + query(depth - 1) + ")" + gap();
      --open_ctes_;

      uses += " UNION ALL SELECT a FROM (SELECT a FROM " + name + ") u";
    }
    return text + compound(depth - 1) + uses;
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::string pick(const std::vector<std::function<std::string()>>& choices) {
    return choices[below(choices.size())]();
  }

  std::string one_of(const std::vector<std::string>& words) { return words[below(words.size())]; }

  std::string gap() {
    if (below(3) != 0) return " ";
    const char* own = dialect_ == "postgres" ? " /* /* */ FROM t3 */ -- '\r" : " /* /* */ -- \r FROM t3\n";
    return one_of({"\r\n", "/**/", " /* ' FROM t3 */ ", " -- \" ; (\n", own});
  }

  std::string table() {
    const std::string name = "t" + std::to_string(below(4));
    if (dialect_ == "postgres")
      return one_of(
          {name, name, '"' + name + '"', "T" + name.substr(1), "U&\"\\0074" + name.substr(1) + '"'});
    if (dialect_ == "sqlite")
      return one_of({name, "[" + name + "]", "'" + name + "'", "T" + name.substr(1), "main." + name});
    return one_of({name, '`' + name + '`'});
  }

  std::string text_literal() {
    const char* own = dialect_ == "postgres" ? "$x$' FROM t3$x$"
                      : dialect_ == "sqlite" ? "'\\'"
                                             : "'\\' FROM t3'";
    return one_of({"'FROM t3'", "'it''s -- '", "'/*'", own});
  }

  std::string compound(int depth) {
    std::string text = select(depth);
    while (below(4) == 0)
      text += one_of({" UNION ", " UNION ALL ", " EXCEPT ", " INTERSECT "}) + select(depth);
    return text;
  }

  std::string select(int depth) {
    const std::string alias = new_alias();
    std::string text =
        one_of({"SELECT", "select DISTINCT"}) + gap() + alias + ".a + " + value(depth) + " AS a";
    text += gap() + "FROM" + gap() + item(depth) + " " + alias;
    while (below(4) == 0) {
      const std::string joined = new_alias();
      text += fmt::format(" {} {} AS {} ON {}.a > 0 AND {}", one_of({"JOIN", "LEFT OUTER JOIN"}), item(depth),
                          joined, joined, condition(depth));
    }
    return below(2) == 0 ? text : text + gap() + "WHERE " + condition(depth);
  }

  std::string item(int depth) { return depth > 0 && below(3) == 0 ? subquery(depth) : table(); }
  std::string subquery(int depth) { return "(" + query(depth - 1) + ")"; }
  std::string new_alias() { return "x" + std::to_string(++aliases_); }

  std::string value(int depth) {
    if (depth == 0) return below(2) == 0 ? "1" : "length(" + text_literal() + ")";
    return pick({
        [&] { return value(0); },
        [&] { return subquery(depth); },
        [&] { return "(" + subquery(depth) + " * -" + value(0) + ")"; },
        [&] { return "coalesce(" + value(depth - 1) + "," + gap() + value(depth - 1) + ")"; },
        [&] { return "CAST(" + value(depth - 1) + " AS DECIMAL(9, 2))"; },
        [&] { return "CASE WHEN " + condition(depth - 1) + " THEN " + value(depth - 1) + " END"; },
    });
  }

  std::string condition(int depth) {
    if (depth == 0) return value(0) + one_of({" = 1", " IS NOT NULL", " NOT IN (1, 2)"});
    return pick({
        [&] { return value(depth - 1) + " BETWEEN 1 AND " + value(depth - 1); },
        [&] { return "NOT EXISTS " + subquery(depth); },
        [&] { return "1 IN " + subquery(depth); },
        [&] { return "(" + condition(depth - 1) + " OR " + condition(depth - 1) + ")"; },
        [&] { return dialect_ == "sqlite" ? "1 NOT IN " + table() : "1 = ANY " + subquery(depth); },
    });
  }

  std::string_view dialect_;
  std::mt19937 random_;
  int aliases_ = 0;
  int open_ctes_ = 0;
};

}  // namespace sluice::sql
