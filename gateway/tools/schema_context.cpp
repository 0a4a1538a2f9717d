#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "tools/schema_parts.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

constexpr std::size_t usual_described = 8, most_described = 20, most_table_names = 100;

/// A source that is down is not waited for longer than this.
constexpr source::Duration patience_with_sources = std::chrono::seconds(1);

SchemaQuestion schema_question(const Arguments& arguments) {
  SchemaQuestion question{
      arguments.strings("tables"), arguments.text("search"),
      std::min<std::size_t>(arguments.integer("maxTables").value_or(usual_described), most_described)};
  std::erase_if(question.tables, [](const std::string& name) { return trim(name).empty(); });
  BadFields bad;
  if (question.tables.size() > most_table_names)
    bad.add("tables",
            fmt::format("expected at most {} names, received {}", most_table_names, question.tables.size()));
  bad.add("search", fault_in_search(question.search));
  bad.throw_if_any();
  return question;
}

/// What was not found is an error if that is all.
Answer schema_result(SchemaAnswer found) {
  if (found.merit == 0) throw Error(ErrorCode::schema_not_available, join(found.faults, "\n"));
  for (const std::string& fault : found.faults)
    found.notes.push_back(Error(ErrorCode::schema_not_available, fault).text());
  return {std::move(found.text), std::move(found.notes)};
}

/// The work for one source. What it finds to be due is done after the answer, for the next caller.
auto describing(const Database& database, SchemaQuestion question) {
  return [database, question = std::move(question)](access::View view) {
    view.age = catalog::recent;
    SchemaAnswer answer = describe_schema(view, question);
    if (view.catalog.surveys().claim_renewal()) {
      database.submit(
          {},
          [](const access::View& later) {
            later.catalog.surveys().renew(later.lease);
            return true;
          },
          [](const source::Outcome<bool>&) {});
    }
    return answer;
  };
}

/// Nothing for a source that has not answered in time. One that is up is waited for while no other has found
/// anything.
std::vector<std::optional<source::Outcome<SchemaAnswer>>> ask_each_source(const Call& call,
                                                                          SchemaQuestion question) {
  const Databases& databases = call.databases();
  question.is_auto_resolved = true;
  std::vector<std::future<source::Outcome<SchemaAnswer>>> futures;
  futures.reserve(databases.size());
  for (const Database& database : databases)
    futures.push_back(database.start(call.asker(), describing(database, question)));

  std::vector<std::optional<source::Outcome<SchemaAnswer>>> outcomes(futures.size());
  const source::Time deadline = source::Clock::now() + patience_with_sources;
  for (std::size_t i = 0; i < futures.size(); ++i) {
    if (futures[i].wait_until(deadline) == std::future_status::ready) outcomes[i] = futures[i].get();
  }
  const auto has_found = [](const auto& outcome) {
    const SchemaAnswer* answer = outcome ? std::get_if<SchemaAnswer>(&*outcome) : nullptr;
    return answer && answer->merit > 0;
  };
  for (std::size_t i = 0; i < futures.size() && std::ranges::none_of(outcomes, has_found); ++i) {
    if (!outcomes[i] && databases[i].source().health().is_up()) outcomes[i] = futures[i].get();
  }
  return outcomes;
}

using SourceAnswer = std::pair<const Database*, SchemaAnswer*>;

/// A line for each of the first few sources, and one that names the rest.
std::vector<std::string> lines_about(std::span<const SourceAnswer> answers, std::string_view of_the_rest,
                                     std::string (*line_about)(const SourceAnswer&)) {
  constexpr std::size_t most_lines = 4;
  std::vector<std::string> lines, rest;
  for (const SourceAnswer& one : answers) {
    if (lines.size() < most_lines) {
      lines.push_back(line_about(one));
    } else {
      rest.push_back(one.first->settings().name);
    }
  }
  if (!rest.empty()) lines.push_back(fmt::format("{}: {}.", of_the_rest, join(rest)));
  return lines;
}

Answer from_best_source(Call& call, const SchemaQuestion& question) {
  auto outcomes = ask_each_source(call, question);
  std::vector<SourceAnswer> answers;
  std::vector<std::string> silent;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    SchemaAnswer* answer = outcomes[i] ? std::get_if<SchemaAnswer>(&*outcomes[i]) : nullptr;
    if (answer) answers.emplace_back(&call.databases()[i], answer);
    if (!answer) silent.push_back(call.databases()[i].settings().name);
  }
  const std::string about_silent =
      fmt::format("No answer came from: {}. Name one as dataSource to learn why.", join(silent));
  if (answers.empty()) throw Error(ErrorCode::datasource_unreachable, about_silent);

  std::ranges::stable_sort(answers, std::greater(), [](const auto& one) { return one.second->merit; });
  if (answers[0].second->merit == 0) {
    std::stable_partition(answers.begin(), answers.end(), [](const auto& one) {
      return one.second->faults.front().find("Close names") != std::string::npos;
    });
    std::vector<std::string> lines =
        lines_about(answers, "Not found in these either",
                    [](const SourceAnswer& one) { return one.second->faults.front(); });
    if (!silent.empty()) lines.push_back(about_silent);
    throw Error(ErrorCode::schema_not_available, join(lines, "\n"));
  }
  call.concerns(*answers[0].first);
  Answer answer = schema_result(std::move(*answers[0].second));
  std::erase_if(answers, [](const SourceAnswer& one) { return one.second->merit == 0; });
  const auto also_has = [](const SourceAnswer& other) {
    return fmt::format("Source '{}' also has {}. Set dataSource if you mean that one.",
                       other.first->settings().name, join(other.second->described));
  };
  for (std::string& line : lines_about(std::span(answers).subspan(1), "These have such tables too", also_has))
    answer.notes.push_back(std::move(line));
  if (!silent.empty()) answer.notes.push_back(about_silent);
  return answer;
}

void start_schema_context(Call& call) {
  SchemaQuestion question = schema_question(call.arguments);
  if (call.databases().size() > 1 && call.arguments.text("dataSource").empty() && !question.is_open()) {
    return call.answer_apart([question](Call& same) { return from_best_source(same, question); });
  }
  const Database& database = call.database();
  call.answer_from(database, [describe = describing(database, std::move(question))](
                                 const access::View& view) { return schema_result(describe(view)); });
}

}  // namespace

Tool schema_context(const Databases& /*databases*/) {
  return {
      .name = "schema_context",
      .title = "Describe tables",
      .description =
          "Columns, keys, indexes and join paths of tables, in compact text. Read it before writing SQL.",
      .fields = {{"dataSource", Field::Type::string, "If left out, all are searched."},
                 {"tables", Field::Type::names, "Table names."},
                 {"search", Field::Type::string, "Words to find tables by."},
                 {.name = "maxTables",
                  .type = Field::Type::integer,
                  .description = "8 by default, at most 20.",
                  .minimum = 1}},
      .start = start_schema_context,
  };
}

}  // namespace sluice::tools
