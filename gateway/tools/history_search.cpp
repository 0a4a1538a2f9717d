#include <fmt/core.h>

#include <algorithm>
#include <sluice/driver.hpp>

#include "base/utc.hpp"
#include "base/utf8.hpp"
#include "source/page.hpp"
#include "state/history.hpp"
#include "state/store.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

constexpr std::uint64_t usual_history_rows = 50;
constexpr std::uint64_t most_history_rows = 200;
constexpr std::size_t history_preview_bytes = 200;
constexpr std::size_t most_history_pattern_bytes = 1000;

/// The trail has paths that start at the workspace's root.
std::string history_file(const Call& call) {
  std::string file = call.arguments.text("sourceFile");
  std::ranges::replace(file, '\\', '/');
  const std::string root = call.settings().workspace ? (call.settings().workspace->root / "").native() : "./";
  for (const std::string_view start : {std::string_view(root), std::string_view("./")}) {
    if (file.starts_with(start)) file.erase(0, start.size());
  }
  return file;
}

/// An admin needs no grant on a source to see what was sent to it.
std::vector<std::string> history_sources(const Call& call) {
  const std::string wanted = call.arguments.text("dataSource");
  std::vector<std::string> names;
  for (const config::SourceSettings& source : call.settings().sources) {
    const auto is_it = [&](const Database& database) { return database.settings().name == source.name; };
    if ((wanted.empty() || wanted == source.name) &&
        (call.is_admin() || std::ranges::any_of(call.databases(), is_it)))
      names.push_back(source.name);
  }
  if (names.empty() && !wanted.empty()) names.push_back(call.database().settings().name);
  return names;
}

state::Search history_wanted(const Call& call) {
  const Arguments& arguments = call.arguments;
  state::Search search{
      .file = history_file(call),
      .keyword = arguments.text("keyword"),
      .regex = arguments.text("regex"),
      .limit = std::min(arguments.integer("limit").value_or(usual_history_rows), most_history_rows)};
  BadFields bad;
  const auto period = [&](std::string_view field) {
    const std::string text = arguments.text(field);
    const std::optional<Period> parsed = parse_period(text);
    if (!parsed && !text.empty())
      bad.add(field, "expected a date or a time, such as 2025-03-09 or 2025-03-09T14:30:00Z");
    return parsed;
  };
  const std::optional<Period> from = period("from"), to = period("to");
  if (from) search.from = from->begin;
  if (to) search.to = to->end;
  if (!from && !to && !arguments.boolean("allDates"))
    search.from = std::chrono::floor<std::chrono::days>(state::now());
  if (search.from >= search.to) bad.add("to", "it is before 'from'");
  for (const std::string_view field : {"keyword", "regex", "sourceFile"}) {
    if (arguments.text(field).size() > most_history_pattern_bytes)
      bad.add(field, fmt::format("at most {} bytes", most_history_pattern_bytes));
  }
  bad.add("regex", state::fault_in_regex(search.regex.substr(0, most_history_pattern_bytes)));
  bad.throw_if_any();

  if (!call.is_admin()) search.caller = call.caller().name;
  search.without_source_too = arguments.text("dataSource").empty();
  search.sources = history_sources(call);
  return search;
}

void add_history_row(source::Page& page, const state::Entry& entry, std::string_view sql) {
  const std::array<std::string, 10> texts = {
      utc_text(entry.time),
      entry.caller,
      entry.source,
      entry.tool,
      entry.outcome,
      entry.rows ? std::to_string(*entry.rows) : "",
      fmt::format("{}.{:03}", entry.duration.count() / 1000, entry.duration.count() % 1000),
      entry.file.empty() || entry.line == 0 ? entry.file : fmt::format("{}:{}", entry.file, entry.line),
      entry.statement_id,
      std::string(sql)};
  std::vector<source::Cell> cells;
  cells.reserve(texts.size());
  for (const std::string& text : texts)
    cells.push_back(sdk::value(text, text.empty() ? SLUICE_NULL : SLUICE_TEXT));
  page.add(cells);
}

Answer search_the_history(Call& call) {
  const state::Search search = history_wanted(call);
  state::Store& store = call.services().store;
  const bool is_complete = store.trail().flush();
  const state::Hits hits = state::search_history(store.database(), search, call.request.stop_token());

  source::Page page(
      source::Format::csv,
      {"Time", "Caller", "Source", "Tool", "Outcome", "Rows", "DurationMs", "Location", "StatementId", "SQL"},
      {});
  bool has_cuts = false;
  for (const state::Entry& entry : hits.newest) {
    const bool is_cut = search.limit > 1 && entry.sql.size() > history_preview_bytes;
    add_history_row(page, entry,
                    is_cut ? std::string(utf8::prefix(entry.sql, history_preview_bytes)) + "…" : entry.sql);
    has_cuts = has_cuts || is_cut;
  }

  const Arguments& arguments = call.arguments;
  const bool only_today = !arguments.boolean("allDates") && !arguments.find("from") && !arguments.find("to");
  std::vector<std::string> notes = {
      fmt::format("{} {}{}", hits.count, hits.count == 1 ? "hit" : "hits",
                  only_today ? " today (UTC). Set allDates for earlier days." : ".")};
  if (hits.count > hits.newest.size()) {
    notes.push_back(fmt::format(
        "The newest {} are listed, and limit may be up to {}. For older ones, set 'to' to the last time.",
        hits.newest.size(), most_history_rows));
  }
  if (has_cuts) notes.emplace_back("SQL that ends in … is cut. With limit 1 it is whole.");
  if (!is_complete)
    notes.emplace_back("The latest calls are missing: the state database does not take new entries now.");
  return {page.take_text(), std::move(notes), hits.newest.size()};
}

}  // namespace

Tool history_search(const Databases& /*databases*/) {
  return {
      .name = "history_search",
      .title = "Search history",
      .description = "Finds earlier statements, newest first, as CSV. Only today's by default.",
      .fields = {{"dataSource", Field::Type::string, "Only this one."},
                 {"keyword", Field::Type::string, ""},
                 {"regex", Field::Type::string, "RE2."},
                 {"from", Field::Type::string, "ISO date or time, UTC."},
                 {"to", Field::Type::string, ""},
                 {"sourceFile", Field::Type::string, "Part of a mapper path."},
                 {"allDates", Field::Type::boolean, ""},
                 {.name = "limit", .type = Field::Type::integer, .description = "", .minimum = 1}},
      .start = [](Call& call) { call.answer_apart(search_the_history); },
      .needs = Tool::Needs::nothing,
  };
}

}  // namespace sluice::tools
