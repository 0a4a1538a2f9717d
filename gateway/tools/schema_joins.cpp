#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "access/tables.hpp"
#include "base/text.hpp"
#include "tools/schema_parts.hpp"
#include "tools/table_names.hpp"

namespace sluice::tools {
namespace {

using catalog::Survey;

/// A longer way links tables that have nothing to do with each other.
constexpr std::size_t most_joins_in_a_way = 6;

/// One for each foreign key of `from` that points to `to`.
std::vector<std::string> join_conditions(const source::Session& session, const catalog::Shape& from,
                                         const catalog::Shape& to) {
  std::vector<std::string> conditions;
  for (const catalog::Key& key : from.keys) {
    if (key.kind != catalog::Key::Kind::foreign || std::ranges::count(key.target_columns, "") > 0 ||
        !catalog::same_name(session, key.target_schema, to.table.schema) ||
        !catalog::same_name(session, key.target_table, to.table.name))
      continue;
    std::vector<std::string> pairs;
    for (std::size_t i = 0; i < key.columns.size(); ++i) {
      pairs.push_back(fmt::format("{}.{} = {}.{}", shown_name(session, from.table),
                                  shown_name(session, key.columns[i]), shown_name(session, to.table),
                                  shown_name(session, key.target_columns[i])));
    }
    conditions.push_back(join(pairs, " AND "));
  }
  return conditions;
}

std::vector<std::string> join_conditions_either_way(const source::Session& session, const catalog::Shape& a,
                                                    const catalog::Shape& b) {
  std::vector<std::string> conditions = join_conditions(session, a, b);
  std::ranges::move(join_conditions(session, b, a), std::back_inserter(conditions));
  return conditions;
}

bool is_open_link(const access::View& view, const Survey& survey, const Survey::Link& link) {
  const auto shows = [&](std::size_t entry, const std::vector<std::string>& columns) {
    const catalog::Table& table = survey.entries[entry]->table;
    return may_be_exposed(view, table) && std::ranges::all_of(columns, [&](const std::string& column) {
             return access::sight_by_name(view, table, column) == access::Sight::open;
           });
  };
  return shows(link.from, link.key->columns) && shows(link.to, link.key->target_columns);
}

/// The entries on a shortest way from one of `starts` to one of `goals`, or none.
std::vector<std::size_t> shortest_way(const access::View& view, const Survey& survey,
                                      const std::vector<std::size_t>& starts,
                                      const std::vector<std::size_t>& goals) {
  const std::size_t unreached = survey.entries.size();
  std::vector<std::size_t> previous(survey.entries.size(), unreached), front = starts;
  for (const std::size_t start : starts) previous[start] = start;
  for (std::size_t joins = 0; joins < most_joins_in_a_way; ++joins) {
    std::vector<std::size_t> next;
    for (const std::size_t here : front) {
      for (const Survey::Link& link : survey.links[here]) {
        const std::size_t there = link.from == here ? link.to : link.from;
        if (previous[there] != unreached || !is_open_link(view, survey, link)) continue;
        previous[there] = here;
        next.push_back(there);
        if (std::ranges::count(goals, there) == 0) continue;
        std::vector<std::size_t> way = {there};
        while (previous[way.front()] != way.front()) way.insert(way.begin(), previous[way.front()]);
        return way;
      }
    }
    front = std::move(next);
  }
  return {};
}

/// By the tables' own shapes, which are newer than the survey and hide all that must be. Empty if they lack a
/// link.
std::string text_of_way(const access::View& view, const Survey& survey, std::span<const std::size_t> way) {
  std::vector<catalog::Table> tables;
  for (const std::size_t entry : way) tables.push_back(survey.entries[entry]->table);
  tables = as_they_are(view, tables);
  std::erase_if(tables, [&](const catalog::Table& table) { return !access::is_exposed(view, table); });
  if (tables.size() != way.size()) return {};
  const auto shapes = access::visible_shapes(view, tables);
  std::vector<std::string> names, conditions;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    names.push_back(shown_name(view.session(), shapes[i].table));
    if (i == 0) continue;
    const auto choices = join_conditions_either_way(view.session(), shapes[i - 1], shapes[i]);
    if (choices.empty()) return {};
    conditions.push_back(join(choices, ", or else "));
  }
  return join(names, " - ") + ": " + join(conditions, "; ");
}

/// Grows each group of linked tables by the nearest table outside it, until there is none.
void add_ways(const access::View& view, std::span<const access::VisibleShape> shapes,
              std::vector<std::size_t> group_of, std::vector<std::string>& lines) {
  const auto survey = view.catalog.survey(view.lease, view.age);
  std::vector<std::size_t> entry_of;
  for (const auto& shape : shapes) entry_of.push_back(survey->find(shape.table.schema, shape.table.name));
  for (std::size_t group = 0; group < shapes.size(); ++group) {
    for (std::vector<std::size_t> passed;;) {
      std::vector<std::size_t> starts = passed, goals;
      for (std::size_t i = 0; i < shapes.size(); ++i) {
        if (entry_of[i] == survey->entries.size() || group_of[i] < group) continue;
        (group_of[i] == group ? starts : goals).push_back(entry_of[i]);
      }
      if (starts.empty() || goals.empty()) break;
      const std::vector<std::size_t> way = shortest_way(view, *survey, starts, goals);
      if (way.empty()) break;
      if (std::string text = text_of_way(view, *survey, way); !text.empty()) {
        lines.push_back(std::move(text));
        passed.insert(passed.end(), way.begin(), way.end());
      }
      const std::size_t reached = group_of[std::ranges::find(entry_of, way.back()) - entry_of.begin()];
      std::ranges::replace(group_of, reached, group);
    }
  }
}

}  // namespace

std::vector<std::string> joins_between(const access::View& view,
                                       std::span<const access::VisibleShape> shapes) {
  std::vector<std::string> lines;
  std::vector<std::size_t> group_of(
      shapes.size());  // Tables that are linked share the least of their indexes.
  std::iota(group_of.begin(), group_of.end(), 0);
  for (std::size_t a = 0; a < shapes.size(); ++a) {
    for (std::size_t b = a + 1; b < shapes.size(); ++b) {
      for (std::string& condition : join_conditions_either_way(view.session(), shapes[a], shapes[b])) {
        lines.push_back(std::move(condition));
        const auto [kept, merged] = std::minmax({group_of[a], group_of[b]});
        std::ranges::replace(group_of, merged, kept);
      }
    }
  }
  if (std::ranges::any_of(group_of, [](std::size_t group) { return group > 0; }))
    add_ways(view, shapes, std::move(group_of), lines);
  return lines;
}

}  // namespace sluice::tools
