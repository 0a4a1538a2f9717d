#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "advice/indexes.hpp"
#include "base/text.hpp"
#include "sql/literals.hpp"
#include "tools/plan.hpp"

namespace sluice::tools {
namespace {

/// Reading fewer rows than this costs about as much as a round trip.
constexpr std::uint64_t rows_worth_an_index = 1000;

/// The statement's FROM items that a step may stand for. PostgreSQL numbers the aliases that it makes up for
/// partitions and repeats.
std::vector<sql::Index> items_of_step(const PlanStep& step, const sql::Statement& statement,
                                      const StatementShapes& shapes) {
  const std::string_view alias = step.alias;
  const std::size_t last = alias.find_last_not_of("0123456789");
  const bool is_numbered =
      !step.table.empty() && last + 1 < alias.size() && last != alias.npos && alias[last] == '_';
  std::vector<sql::Index> named, numbered;
  for (sql::Index i = 0; i < statement.items.size(); ++i) {
    const sql::FromItem& item = statement.items[i];
    if (item.kind != sql::FromItem::Kind::table || !shapes[item.target]) continue;
    const catalog::Table& table = shapes[item.target]->table;
    if (!step.table.empty() && !equal_ignoring_case(step.table, table.name) &&
        !table.kind.starts_with("partition"))
      continue;
    if (alias.empty() ? !step.table.empty()
                      : equal_ignoring_case(alias, item.name) ||
                            equal_ignoring_case(alias, table.schema + '.' + table.name))
      named.push_back(i);
    if (is_numbered && equal_ignoring_case(alias.substr(0, last), item.name)) numbered.push_back(i);
  }
  return named.empty() ? numbered : named;
}

class HintWriter {
 public:
  HintWriter(const sql::Statement& statement, const StatementShapes& shapes)
      : statement_(statement), shapes_(shapes), advice_(advice::index_advice(statement, shapes)) {}

  void add_scan(const PlanStep& step, bool is_first) {
    for (const sql::Index item : items_of_step(step, statement_, shapes_)) {
      const std::uint64_t rows = std::max(shape_of(item).rows.value_or(0), step.table_rows);
      if (rows < rows_worth_an_index || !scanned_.insert(item).second) continue;
      // The table that a join starts from gains from an index for it only if a filter lets it start
      // elsewhere.
      const bool is_filtered = std::ranges::any_of(statement_.tokens, [](const sql::Token& token) {
        return token.kind == sql::TokenKind::word && equal_ignoring_case(token.value, "where");
      });
      const advice::IndexAdvice* best = best_for(item, /*for_joins=*/is_filtered || !is_first);
      const std::string cost = fmt::format("Full scan of {} (~{} rows, {}).", name_of(item), rows,
                                           step.operation.substr(0, step.operation.find(';')));
      if (best && !best->create.empty()) {
        suggest(cost, *best);
      } else if (best && best->purpose == advice::IndexAdvice::Purpose::grouping) {
        if (step.index.empty()) say(cost);
      } else if (best && step.index.empty()) {
        say(
            fmt::format("{} The index {} fits but is not used: the condition keeps many rows, or the "
                        "statistics are stale.",
                        cost, sql::comment_text(best->covered_by)));
      } else if (step.index.empty()) {
        say(cost + (shape_of(item).indexes ? " No single index on plain columns would spare it." : ""));
      }
    }
  }

  /// Plans do not tell whose rows are sorted, so this goes by the statement's large tables.
  void add_sorting(std::string_view cost) {
    for (sql::Index item = 0; item < statement_.items.size(); ++item) {
      const sql::FromItem& from = statement_.items[item];
      if (from.kind != sql::FromItem::Kind::table || !shapes_[from.target] || scanned_.contains(item) ||
          shape_of(item).rows.value_or(0) < rows_worth_an_index)
        continue;
      const advice::IndexAdvice* best = best_for(item, /*for_joins=*/false);
      if (best && !best->create.empty() && !suggested_.contains(best->create)) return suggest(cost, *best);
    }
    if (!scanned_.empty()) say(cost);
  }

  std::vector<std::string> lines() && { return std::move(lines_); }

 private:
  const access::VisibleShape& shape_of(sql::Index item) const {
    return *shapes_[statement_.items[item].target];
  }
  std::string name_of(sql::Index item) const { return sql::comment_text(shape_of(item).table.name); }

  /// A filter's index comes first. If that is there already, a join's would add little.
  const advice::IndexAdvice* best_for(sql::Index item, bool for_joins) const {
    const auto found = std::ranges::find_if(advice_, [&](const advice::IndexAdvice& advice) {
      return advice.item == item && (for_joins || advice.purpose != advice::IndexAdvice::Purpose::join);
    });
    return found == advice_.end() ? nullptr : &*found;
  }

  void say(std::string_view text) { lines_.push_back(fmt::format("-- {}", text)); }

  void suggest(std::string_view cost, const advice::IndexAdvice& advice) {
    using enum advice::IndexAdvice::Purpose;
    if (shape_of(advice.item).lacks_structure) return say(cost);  // An index that is hidden may cover it.
    if (!suggested_.insert(advice.create).second) return;
    say(fmt::format("{} This index serves the {}:", cost,
                    advice.purpose == filter     ? "filter"
                    : advice.purpose == sort     ? "order"
                    : advice.purpose == grouping ? "grouping"
                                                 : "join"));
    lines_.push_back(advice.create);
  }

  const sql::Statement& statement_;
  const StatementShapes& shapes_;
  const std::vector<advice::IndexAdvice> advice_;
  std::set<sql::Index> scanned_;
  std::set<std::string> suggested_;
  std::vector<std::string> lines_;
};

}  // namespace

std::vector<std::string> plan_outline(const Plan& plan, const sql::Statement& statement,
                                      const StatementShapes& shapes) {
  std::vector<std::string> lines;
  for (const PlanStep& step : plan.steps) {
    std::string line = std::string(2 * step.depth, ' ') + step.operation;
    const std::vector<sql::Index> items = items_of_step(step, statement, shapes);
    if (!items.empty()) {
      const access::VisibleShape& shape = *shapes[statement.items[items[0]].target];
      line += " on " + shape.table.name;
      if (shape.indexes && std::ranges::count(*shape.indexes, step.index, &catalog::Index::name) > 0)
        line += " using " + step.index;
    }
    // Those of other steps may count the rows of a hidden table.
    const bool is_root = lines.empty() && step.table.empty() && step.alias.empty();
    if ((is_root || !items.empty()) && !step.figures.empty()) line += "  " + step.figures;
    lines.push_back(sql::comment_text(line));
  }
  return lines;
}

std::vector<std::string> plan_hints(const Plan& plan, const sql::Statement& statement,
                                    const StatementShapes& shapes) {
  HintWriter hints(statement, shapes);
  bool is_first = true;
  for (const PlanStep& step : plan.steps) {
    if (step.reads_all) hints.add_scan(step, is_first);
    is_first &= step.table.empty() && step.alias.empty();
  }
  if (const auto step = std::ranges::find_if(plan.steps, &PlanStep::sorts); step != plan.steps.end())
    hints.add_sorting(
        fmt::format("Rows are sorted after they are read ({}).",
                    step->operation.find("filesort") == std::string::npos ? step->operation : "filesort"));
  if (std::ranges::any_of(plan.steps, &PlanStep::gathers))
    hints.add_sorting("Rows are gathered in a temporary table.");
  return std::move(hints).lines();
}

}  // namespace sluice::tools
