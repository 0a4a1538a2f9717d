#include "tools/dialects.hpp"

#include "base/text.hpp"
#include "sql/grammar.hpp"

namespace sluice::tools {

const sql::Dialect* requested_dialect(const Call& call) {
  const std::string name = call.arguments.text("dialect");
  const sql::Dialect* dialect =
      sql::find_dialect(equal_ignoring_case(name, "postgresql") ? "postgres" : name);
  BadFields bad;
  if (!dialect && !name.empty())
    bad.add("dialect", "expected one of postgres, mysql, mariadb, sqlite, duckdb, standard");
  bad.throw_if_any();
  return dialect;
}

bool same_dialect(const sql::Dialect& a, const sql::Dialect& b) {
  return &a == &b || (a.grammar.multi_table_writes && b.grammar.multi_table_writes);
}

}  // namespace sluice::tools
