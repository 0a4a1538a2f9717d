#include <algorithm>

#include "mybatis/logs.hpp"
#include "sql/fuzz_input.hpp"

using namespace sluice::mybatis;
using sluice::sql::require;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const sluice::sql::FuzzInput input(data, size);
  const auto ends_a_line = [](char c) { return c == '\n' || c == '\r'; };
  const auto lines = static_cast<std::size_t>(std::ranges::count_if(input.sql, ends_a_line)) + 1;
  Notes notes;
  const std::vector<Produced> statements = restore_statements(input.sql, {}, input.syntax, notes);
  require(statements.size() <= lines);
  for (const Produced& statement : statements) {
    require(!statement.sql.empty() && statement.line <= lines);
    require(std::ranges::count(name_header(statement.name), '\n') == 1);
  }
  return 0;
}
