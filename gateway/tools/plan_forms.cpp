// How each engine is asked for a plan, and how it lays one out.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <sluice/url.hpp>

#include "access/names.hpp"
#include "base/text.hpp"
#include "source/page.hpp"
#include "tools/plan.hpp"

namespace sluice::tools {
namespace {

struct KnownPlanForm {
  std::string_view names;  ///< Of dialects and engines.
  std::string_view explain, explain_analyze{};
};

constexpr KnownPlanForm known_plan_forms[] = {
    {"postgres,postgresql", "EXPLAIN", "EXPLAIN ANALYZE"},
    {"mysql,mariadb", "EXPLAIN"},
    {"sqlite", "EXPLAIN QUERY PLAN"},
    {"duckdb", "EXPLAIN", "EXPLAIN ANALYZE"},
    {"h2", "EXPLAIN", "EXPLAIN ANALYZE"},
    {"dameng,dm,dm dbms", "EXPLAIN FOR"},  // A bare EXPLAIN returns no result set.
};

const KnownPlanForm* known_plan_form(std::string_view name) {
  for (const KnownPlanForm& form : known_plan_forms) {
    for (std::string_view names = form.names; !names.empty();) {
      if (equal_ignoring_case(sdk::take_until(names, ','), name)) return &form;
    }
  }
  return nullptr;
}

/// A plan's result. NULL is the empty string.
struct PlanRows {
  std::vector<std::string> names;
  std::vector<std::vector<std::string>> rows{};

  bool has(std::string_view name) const { return place_of(name) < names.size(); }

  std::string field(std::size_t row, std::string_view name) const {
    return has(name) ? rows[row][place_of(name)] : "";
  }

  std::size_t place_of(std::string_view name) const {
    return std::ranges::find_if(names,
                                [&](const std::string& one) { return equal_ignoring_case(one, name); }) -
           names.begin();
  }
};

namespace plan_text {

bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != text.npos;
}

/// Up to the first of `marks`, or all.
std::string_view before(std::string_view text, std::initializer_list<std::string_view> marks) {
  for (const std::string_view mark : marks) text = text.substr(0, text.find(mark));
  return text;
}

std::string_view after(std::string_view text, std::string_view mark) {
  return holds(text, mark) ? text.substr(text.find(mark) + mark.size()) : "";
}

std::uint64_t number(std::string_view text) {
  std::uint64_t value = 0;
  std::from_chars(text.begin(), text.end(), value);
  return value;
}

/// Takes a name, which may be in double quotes, and the space after it.
std::string take_name(std::string_view& text) {
  std::string name;
  std::size_t at = 0;
  for (bool quoted = false; at < text.size() && (quoted || text[at] != ' '); ++at) {
    if (text[at] != '"' || (!quoted && at > 0 && text[at - 1] == '"')) name += text[at];
    quoted ^= text[at] == '"';
  }
  text.remove_prefix(std::min(text.size(), at + 1));
  return name;
}

std::vector<std::string> lines_in(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) lines.emplace_back(sdk::take_until(text, '\n'));
  return lines;
}

/// Where the result is text.
void last_column(const PlanRows& result, Plan& plan) {
  for (const auto& row : result.rows) std::ranges::move(lines_in(row.back()), std::back_inserter(plan.lines));
}

void as_csv(const PlanRows& result, Plan& plan) {
  source::Page page(source::Format::csv, result.names, {});
  for (const auto& row : result.rows) {
    std::vector<source::Cell> cells;
    cells.reserve(row.size());
    for (const std::string& text : row)
      cells.push_back(sdk::value(text, text.empty() ? SLUICE_NULL : SLUICE_TEXT));
    page.add(cells);
  }
  plan.lines = lines_in(page.take_text().plain());
}

/// `  ->  Index Scan using by_day on orders o  (cost=...)`, with conditions on lines of their own.
void postgres(const PlanRows& result, Plan& plan) {
  last_column(result, plan);
  for (const std::string_view line : plan.lines) {
    const bool is_below = trim(line).starts_with("->  ");
    const std::size_t figures = line.rfind("  (cost=");
    if (figures == line.npos || (!is_below && !plan.steps.empty())) continue;
    const std::string_view words =
        is_below ? after(line.substr(0, figures), "->  ") : line.substr(0, figures);
    PlanStep step{is_below ? line.find('-') / 6 + 1 : 0,
                  std::string(before(words, {" using ", " on ", " ("}))};
    std::string_view index = after(words, " using "), target = after(words, " on ");
    step.index = take_name(step.operation == "Bitmap Index Scan" ? target : index);
    step.table = take_name(target);
    step.alias = target.empty() ? step.table : take_name(target);
    step.figures = line.substr(figures + 2);
    step.reads_all = step.operation.ends_with("Seq Scan");
    step.sorts = step.operation == "Sort";
    plan.steps.push_back(std::move(step));
  }
}

/// A row for each table.
void mysql(const PlanRows& result, Plan& plan) {
  as_csv(result, plan);
  for (std::size_t row = 0; row < result.rows.size(); ++row) {
    const std::string type = result.field(row, "type"), extra = result.field(row, "Extra");
    // Parentheses hold names and conditions.
    std::string words(trim(before(extra, {"("})));
    if (holds(extra, ")")) words += extra.substr(extra.rfind(')') + 1);
    if (!type.empty()) words = fmt::format("type {}{}{}", type, words.empty() ? "" : "; ", words);
    PlanStep step{0, words, {}, result.field(row, "table"), result.field(row, "key")};
    if (const std::string rows = result.field(row, "rows"); !rows.empty())
      step.figures = "(rows=" + rows + ')';
    step.reads_all = type == "ALL" || type == "hash_ALL" || type == "index";
    step.table_rows = step.reads_all ? number(result.field(row, "rows")) : 0;
    step.sorts = holds(extra, "Using filesort");
    step.gathers = holds(extra, "Using temporary");
    plan.steps.push_back(std::move(step));
  }
}

/// `    -> Index lookup on o using by_day (day=1)  (cost=...)`.
void mysql_tree(const PlanRows& result, Plan& plan) {
  last_column(result, plan);
  for (const std::string_view line : plan.lines) {
    if (!trim(line).starts_with("-> ")) continue;
    const std::string_view words = after(line, "-> ");
    PlanStep step{line.find('-') / 4, std::string(trim(before(words, {":", "(", " on ", " CTE", "'", "`"})))};
    if (const std::string_view rest = words.substr(step.operation.size()); rest.starts_with(" on ")) {
      step.alias = trim(before(rest.substr(4), {" using ", " ("}));
      step.index = before(after(rest, " using "), {" "});
    }
    if (const std::size_t at = words.rfind("  ("); at != words.npos) step.figures = words.substr(at + 2);
    step.reads_all = step.operation == "Table scan";
    step.table_rows = step.reads_all ? number(after(step.figures, "rows=")) : 0;
    step.sorts = step.operation.starts_with("Sort");
    step.gathers = holds(step.operation, "emporary table");
    plan.steps.push_back(std::move(step));
  }
}

/// Rows that name their parents, such as `SEARCH o USING INDEX by_day (day=?)`.
void sqlite(const PlanRows& result, Plan& plan) {
  constexpr std::string_view without_names[] = {"USE TEMP B-TREE", "UNION",           "INTERSECT",
                                                "EXCEPT",          "COMPOUND QUERY",  "LEFT-MOST SUBQUERY",
                                                "CORRELATED",      "SCALAR SUBQUERY", "LIST SUBQUERY",
                                                "MULTI-INDEX",     "RECURSIVE STEP",  "SCAN CONSTANT ROW"};
  std::map<std::string, std::size_t> depth_below;
  for (std::size_t row = 0; row < result.rows.size(); ++row) {
    const std::string detail = result.field(row, "detail");
    const bool is_plain =
        std::ranges::any_of(without_names, [&](auto start) { return detail.starts_with(start); });
    PlanStep step{depth_below[result.field(row, "parent")],
                  std::string(is_plain ? detail : before(detail, {" "}))};
    depth_below[result.field(row, "id")] = step.depth + 1;
    if (step.operation == "SCAN" || step.operation == "SEARCH") {
      step.alias = before(after(detail, " "), {" USING ", " VIRTUAL TABLE ", " LEFT-JOIN"});
      step.index = before(after(detail, " INDEX "), {" (", " LEFT-JOIN"});
      if (holds(detail, " USING AUTOMATIC ")) step.operation = "AUTOMATIC INDEX";
      step.reads_all = step.operation != "SEARCH" && !holds(detail, " VIRTUAL TABLE ");
    }
    step.sorts = detail.starts_with("USE TEMP B-TREE") && detail.ends_with("ORDER BY");
    step.gathers = detail.starts_with("USE TEMP B-TREE") && !step.sorts;
    plan.lines.push_back(std::string(2 * step.depth, ' ') + detail);
    plan.steps.push_back(std::move(step));
  }
}

/// A row for each operator. CSCN scans the clustered index, which is the table.
void dameng(const PlanRows& result, Plan& plan) {
  as_csv(result, plan);
  for (std::size_t row = 0; row < result.rows.size(); ++row) {
    const std::string rows = result.field(row, "ROW_NUMS");
    PlanStep step{std::min<std::size_t>(row, number(result.field(row, "LEVEL_ID"))),
                  result.field(row, "OPERATION"),
                  result.field(row, "TAB_NAME"),
                  {},
                  result.field(row, "IDX_NAME"),
                  "(rows=" + rows + ')'};
    step.reads_all = step.operation.starts_with("CSCN");
    step.table_rows = step.reads_all ? number(rows) : 0;
    step.sorts = step.operation.starts_with("SORT");
    plan.steps.push_back(std::move(step));
  }
}

}  // namespace plan_text

/// Each is told by a column that only it has.
constexpr std::pair<std::string_view, void (*)(const PlanRows&, Plan&)> plan_layouts[] = {
    {"QUERY PLAN", plan_text::postgres}, {"select_type", plan_text::mysql},
    {"EXPLAIN", plan_text::mysql_tree},  {"notused", plan_text::sqlite},
    {"LEVEL_ID", plan_text::dameng},     {"explain_value", plan_text::last_column},
};

}  // namespace

PlanForm plan_form(const source::Session& session, std::string_view dialect) {
  const KnownPlanForm* own = known_plan_form(session.engine);
  if (!own) own = known_plan_form(session.dialect);
  const bool means_own = dialect.empty() || equal_ignoring_case(dialect, session.dialect) ||
                         equal_ignoring_case(dialect, session.engine) ||
                         (own && known_plan_form(dialect) == own);
  if (means_own && !session.explain.empty()) return {session.explain, session.explain_analyze};
  if (const KnownPlanForm* form = means_own ? own : known_plan_form(dialect))
    return {std::string(form->explain), std::string(form->explain_analyze)};

  std::vector<std::string> dialects;
  for (const KnownPlanForm& form : known_plan_forms)
    dialects.emplace_back(plan_text::before(form.names, {","}));
  throw Error(
      ErrorCode::dialect_unsupported,
      fmt::format("No form of EXPLAIN is known for {}. If the engine takes that of {}, give that as dialect.",
                  access::dotted({}, means_own ? session.engine : dialect), join(dialects)));
}

Plan read_plan(source::Rows& rows) {
  constexpr std::size_t most_bytes = std::size_t{4} << 20;
  PlanRows result{rows.names()};
  Plan plan;
  for (std::size_t bytes = 0; !result.names.empty() && rows.next() && (plan.whole = bytes < most_bytes);) {
    std::vector<std::string>& row = result.rows.emplace_back();
    for (const source::Cell& cell : rows.row())
      bytes += sizeof(std::string) + row.emplace_back(sdk::view(cell)).size();
  }
  rows.close();
  if (result.names.empty()) {
    throw Error(ErrorCode::dialect_unsupported,
                "The engine returned no plan for this form of EXPLAIN. Give another dialect, or none.");
  }
  const auto* layout =
      std::ranges::find_if(plan_layouts, [&](const auto& one) { return result.has(one.first); });
  if (layout != std::end(plan_layouts)) {
    layout->second(result, plan);
  } else {
    (result.names.size() == 1 ? plan_text::last_column : plan_text::as_csv)(result, plan);
  }
  return plan;
}

}  // namespace sluice::tools
