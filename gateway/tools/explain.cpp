#include <fmt/core.h>

#include <charconv>
#include <sluice/url.hpp>

#include "access/errors.hpp"
#include "base/text.hpp"
#include "tools/lines.hpp"
#include "tools/plan.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

/// The engine counts a position from the start of what it was sent.
Error with_position_in_query(const Error& error, std::size_t prefix_size) {
  constexpr std::string_view label = "position ";
  std::string message = error.what();
  const std::size_t at = message.rfind(label);
  if (at == message.npos) return error;
  char* digits = message.data() + at + label.size();
  std::size_t position = 0;
  const char* end = std::from_chars(digits, message.data() + message.size(), position).ptr;
  if (*end != ')' || position <= prefix_size) return error;
  return {error.code(),
          message.replace(at + label.size(), end - digits, std::to_string(position - prefix_size))};
}

/// For an engine that measures no plan.
std::string timed_run(source::Lease& lease, const access::Prepared& query) {
  const source::Time began = source::Clock::now();
  source::Rows rows = lease.query(query.text, query.values);
  std::uint64_t count = 0;
  while (rows.next()) ++count;
  rows.close();
  const std::chrono::duration<double, std::milli> time = source::Clock::now() - began;
  return fmt::format("{} rows in {:.1f} ms. The engine gives no figures for single steps.", count,
                     time.count());
}

struct Planned {
  Plan plan;
  std::string notices, run;
};

Planned ask_for_plan(const access::View& view, access::Read& read, const PlanForm& form, bool analyze) {
  const access::Prepared query = read.prepare(view);
  if (read.statement().kind != sql::StatementKind::query) {
    throw Error(
        ErrorCode::invalid_argument,
        "Input validation error: Field 'sql': expected a SELECT. Give the query itself, without EXPLAIN.");
  }
  const bool measures = analyze && !form.explain_analyze.empty();
  const std::string prefix = (measures ? form.explain_analyze : form.explain) + ' ';
  try {
    source::Rows rows = view.lease.query(prefix + query.text, query.values);
    Planned planned{read_plan(rows), {}, {}};
    planned.notices = access::notices_for(view, read.statement(), rows.notices());
    if (analyze && !measures) planned.run = timed_run(view.lease, query);
    return planned;
  } catch (const source::DatabaseError& error) {
    throw with_position_in_query(access::error_for(view, read.statement(), error), prefix.size());
  }
}

void add_section(Lines& text, std::string_view title, std::span<const std::string> lines) {
  if (!lines.empty()) text.add(title);
  for (const std::string& line : lines) text.add(line);
}

Answer explain_query(access::View view, access::Read& read, std::string_view dialect, bool analyze) {
  Planned planned = ask_for_plan(view, read, plan_form(view.session(), dialect), analyze);
  const sql::Statement& statement = read.statement();
  // A plan is made of what the tables are now, so what it is judged by must be as new.
  view.age = catalog::fresh;
  const StatementShapes shapes = access::visible_shapes(view, statement);

  std::vector<std::string> notes, notices;
  if (access::sees_plan_details(view, statement)) {
    for (std::string_view rest = planned.notices; !rest.empty();)
      notices.emplace_back(sdk::take_until(rest, '\n'));
  } else if (planned.plan.steps.empty()) {
    throw Error(ErrorCode::access_denied,
                "This engine's plan could show more than you may read, so it is withheld.");
  } else {
    planned.plan.lines = plan_outline(planned.plan, statement, shapes);
    notes.emplace_back(
        "This is the plan's outline. Its conditions and notices could show more than you may read.");
  }

  Lines run(view.settings.max_bytes / 2);
  if (!planned.run.empty()) add_section(run, "\nrun:", {&planned.run, 1});
  Lines hints(run.room());
  add_section(hints, "\nindex hints (not executed):", plan_hints(planned.plan, statement, shapes));
  Lines said(hints.room());
  add_section(said, "\nnotices:", notices);
  Lines plan(view.settings.max_bytes - run.size() - said.size() - hints.size());
  add_section(plan, "plan:", planned.plan.lines);
  if (plan.full() || !planned.plan.whole || said.full() || hints.full())
    notes.push_back(fmt::format("Lines were left out to stay within {} bytes.", view.settings.max_bytes));
  return {joined({&plan, &run, &said, &hints}), std::move(notes)};
}

void start_explain(Call& call) {
  const Arguments& arguments = call.arguments;
  const Database& database = call.database();
  access::Read read(arguments.text("sql"), arguments.values("params"), database.source());
  call.answer_from(database, [read = std::move(read), dialect = std::string(trim(arguments.text("dialect"))),
                              analyze = arguments.boolean("analyze")](const access::View& view) mutable {
    return explain_query(view, read, dialect, analyze);
  });
}

}  // namespace

Tool explain(const Databases& databases) {
  return {
      .name = "explain",
      .title = "Explain a query",
      .description = "Shows the plan of one SELECT, with indexes that may help.",
      .fields = {source_field(databases),
                 {.name = "sql",
                  .type = Field::Type::string,
                  .description = "",
                  .required = true,
                  .alias = "selectSql"},
                 params_field,
                 {"analyze", Field::Type::boolean, "Run it, for real rows and times."},
                 {"dialect", Field::Type::string, "Detected by default."}},
      .start = start_explain,
  };
}

}  // namespace sluice::tools
