#include <fmt/core.h>

#include "access/read.hpp"
#include "base/text.hpp"
#include "source/page.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

Answer read_page(const access::View& view, access::Read& read, source::Format format,
                 source::PageLimits limits) {
  const std::uint64_t rows_asked = limits.rows;
  limits.rows = std::min<std::uint64_t>(limits.rows, view.settings.max_rows);

  // One row past the page tells whether there is more.
  source::Rows rows = read.start(view, limits.offset + limits.rows + 1);
  source::Page page(format, rows.names(), limits);
  while (rows.next() && page.add(rows.row())) {
  }
  rows.close();

  std::vector<std::string> notes = page.notes();
  if (page.truncated() && rows_asked > limits.rows) {
    notes.push_back(fmt::format("This source gives at most {} rows a call.", limits.rows));
  }
  const sql::Statement& statement = read.statement();
  if ((page.truncated() || limits.offset > 0) && statement.kind == sql::StatementKind::query &&
      !statement.ordered) {
    notes.emplace_back("Without ORDER BY on a unique key, pages may repeat or miss rows.");
  }
  if (read.compares_digits_as_text()) {
    notes.emplace_back(
        "A parameter of digits was compared as text with a computed value. If that value is a number, write "
        "CAST(? AS NUMERIC).");
  }
  if (std::string notices = rows.notices(); !notices.empty()) notes.push_back(std::move(notices));
  return {page.take_text(format == source::Format::json ? rows.types() : std::vector<std::string>()),
          std::move(notes)};
}

void start_run_query(const Call& call) {
  const Arguments& arguments = call.arguments;
  Database& database = call.database();
  access::Read read(arguments.text("sql"), arguments.values("params"), database.source());
  const auto format =
      equal_ignoring_case(arguments.text("format"), "json") ? source::Format::json : source::Format::csv;
  const source::PageLimits limits = {
      .offset = arguments.integer("offset").value_or(0),
      .rows = arguments.integer("maxRows").value_or(database.settings().max_rows),
      .bytes = database.settings().max_bytes};
  call.answer_from(database, [read = std::move(read), format, limits](const access::View& view) mutable {
    return read_page(view, read, format, limits);
  });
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
                 {"params", Field::Type::values, "Values for the ? placeholders, in order."},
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
