#include <fmt/core.h>

#include "base/text.hpp"
#include "tools/paging.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

void start_run_query(Call& call) {
  const Arguments& arguments = call.arguments;
  const Database& database = call.database();
  const bool as_json = equal_ignoring_case(arguments.text("format"), "json");
  answer_with_page(call, database,
                   access::Read(arguments.text("sql"), arguments.values("params"), database.source()),
                   {.offset = arguments.integer("offset").value_or(0),
                    .rows = arguments.integer("maxRows"),
                    .format = as_json ? source::Format::json : source::Format::csv});
}

std::string dialect_advice(const Databases& databases) {
  const source::Driver* driver = databases.size() == 1 ? databases.front().source().driver() : nullptr;
  if (!driver)
    return "Write the SQL dialect of the source's engine. Quote identifiers with backticks in MySQL and "
           "MariaDB, and \"like this\" elsewhere.";
  return fmt::format("The SQL dialect is that of {0}. Quote identifiers {1}like this{1}.", driver->table.name,
                     driver->table.quote);
}

}  // namespace

Tool run_query(const Databases& databases) {
  return {
      .name = "run_query",
      .title = "Run a query",
      .description = "Runs one read-only SQL statement (SELECT, WITH, VALUES, SHOW, EXPLAIN). " +
                     dialect_advice(databases) +
                     " In the CSV, NULL is empty and the empty string is \"\". A second text item says if "
                     "rows were left out.",
      .fields = {source_field(databases),
                 {"sql", Field::Type::string, "The statement.", true},
                 params_field,
                 {.name = "maxRows",
                  .type = Field::Type::integer,
                  .description = "The most rows to return.",
                  .minimum = 1},
                 offset_field,
                 {.name = "format",
                  .type = Field::Type::string,
                  .description = "The default is csv.",
                  .choices = {"csv", "json"}}},
      .start = start_run_query,
  };
}

}  // namespace sluice::tools
