// Filters, joins and sorts that an index could answer, if there were one.
#include <fmt/core.h>

#include <algorithm>

#include "advice/indexing.hpp"
#include "advice/slowness.hpp"
#include "base/text.hpp"

namespace sluice::advice {
namespace {

using Purpose = IndexAdvice::Purpose;

struct MissingIndex {
  IndexAdvice advice;
  Severity severity;
  /// One that has the first column, but only after others that the statement does not give.
  const catalog::Index* composite;
};

/// How much the lack of the index matters; nothing if the engine does well without it.
std::optional<Severity> cost_without(const Paths& paths, const Block& block, const IndexAdvice& advice) {
  const Analysis& analysis = paths.analysis;
  const Path& path = paths.of(advice.item);
  const Severity weight = weight_of(analysis, advice.item);
  // Every row is read for it, with an index or without.
  if (advice.purpose == Purpose::grouping) return std::nullopt;
  if (advice.purpose == Purpose::sort) {
    // An index that leads with the first key leaves little to sort.
    const bool starts_right = paths.leads_index({{}, advice.columns[0], advice.item});
    if (starts_right || (!block.limit && (block.items.size() > 1 || path.filtered))) return std::nullopt;
    return block.limit ? weight : Severity::low;
  }
  const auto lookup =
      std::ranges::find(path.lookups, advice.span, [](const Lookup& one) { return one.column.node->span; });
  if (lookup == path.lookups.end() || paths.leads_index(lookup->column)) return std::nullopt;
  if (!lookup->joins()) {
    // A flag picks too many rows for an index to pay; and so, often, does IS NULL.
    if (is_flag(*lookup->column.column)) return std::nullopt;
    if (lookup->kind == Lookup::Kind::null && block.has_outer_joins) return std::nullopt;
    return lookup->kind == Lookup::Kind::null ? Severity::low : weight;
  }
  if (paths.is_selective(lookup->partner) || paths.of(lookup->partner).filtered) return weight;
  // With an index on the other side, the join can start from this one.
  const auto leads_back = [&](const Lookup& other) {
    return other.partner == advice.item && other.pins() && paths.leads_index(other.column);
  };
  if (std::ranges::any_of(paths.of(lookup->partner).lookups, leads_back))
    return path.filtered || block.limit ? std::nullopt : std::optional(Severity::low);
  return std::max(weight, Severity::medium);
}

std::vector<MissingIndex> missing_indexes(const Paths& paths) {
  const Analysis& analysis = paths.analysis;
  std::vector<MissingIndex> missing;
  for (const Block& block : analysis.blocks()) {
    if (block.items.size() > Paths::most_items) continue;
    for (const Index item : block.items) {
      if (paths.of(item).indexed || analysis.known(item).lacks_structure) continue;
      for (IndexAdvice& advice : index_advice(paths, item)) {
        const std::optional<Severity> cost =
            advice.create.empty() ? std::nullopt : cost_without(paths, block, advice);
        if (!cost) continue;
        const std::vector<catalog::Index>& indexes = *indexes_of(analysis, item);
        const auto composite = std::ranges::find_if(indexes, [&](const catalog::Index& index) {
          const auto is_wanted = [&](const catalog::Index::Part& part) {
            return std::ranges::count(advice.columns, part.column) > 0;
          };
          return is_ordered(index) && !index.partial && !index.parts.empty() && !is_wanted(index.parts[0]) &&
                 std::ranges::any_of(index.parts, is_wanted);
        });
        missing.push_back({std::move(advice), *cost, composite == indexes.end() ? nullptr : &*composite});
        break;
      }
    }
  }
  return missing;
}

std::string consequence(const Analysis& analysis, const IndexAdvice& advice) {
  return fmt::format("all of {} is read{}{}", sized_name(analysis, advice.item),
                     advice.purpose == Purpose::sort ? " and sorted" : "",
                     is_small(analysis, advice.item) ? ", which matters once it grows" : "");
}

std::string_view part_name(const catalog::Index::Part& part) {
  return !part.column.empty()       ? part.column
         : !part.expression.empty() ? std::string_view(part.expression)
                                    : "an expression";
}

}  // namespace

void missing_index(const Paths& paths, Report& report) {
  for (const MissingIndex& missing : missing_indexes(paths)) {
    if (missing.composite) continue;
    const IndexAdvice& advice = missing.advice;
    report.add(missing.severity, advice.span,
               fmt::format("No index serves the {} on {}, so {}.",
                           advice.purpose == Purpose::filter ? "filter"
                           : advice.purpose == Purpose::join ? "join"
                                                             : "sort",
                           advice.columns[0], consequence(paths.analysis, advice)),
               advice.create);
  }
}

void index_first_column(const Paths& paths, Report& report) {
  for (const MissingIndex& missing : missing_indexes(paths)) {
    if (!missing.composite) continue;
    std::vector<std::string> parts;
    for (const catalog::Index::Part& part : missing.composite->parts) parts.emplace_back(part_name(part));
    report.add(missing.severity, missing.advice.span,
               fmt::format("The index {} ({}) starts with {}, which the statement does not give, so it is of "
                           "little use and {}.",
                           missing.composite->name, join(parts), parts[0],
                           consequence(paths.analysis, missing.advice)),
               fmt::format("Filter on {} too, or {}", parts[0], missing.advice.create));
  }
}

}  // namespace sluice::advice
