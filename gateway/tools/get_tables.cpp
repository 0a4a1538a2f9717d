#include <fmt/core.h>

#include <algorithm>

#include "access/tables.hpp"
#include "tools/listing.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

Answer list_tables(access::View view, const Selection& selection, std::uint64_t offset) {
  if (offset > 0) view.age = listing_age;
  const std::vector<catalog::Table> exposed = access::exposed_tables(view);
  const std::vector<catalog::Table> tables = selection.pick(view.session(), exposed);

  TableRows rows(view.session(), {"Kind", "Rows", "Description"},
                 {offset, view.settings.max_rows, view.settings.max_bytes});
  const bool whole = std::ranges::all_of(tables, [&](const catalog::Table& table) {
    return rows.add(table, {cell(table.kind), cell(table.rows), cell(table.description)});
  });
  Answer answer = rows.take_answer();
  if (!whole)
    answer.notes.push_back(
        fmt::format("There are {} tables in all; a pattern narrows the list.", tables.size()));
  if (tables.empty() && !exposed.empty()) {
    answer.notes.push_back(fmt::format("None of the {} tables matches. {}", exposed.size(),
                                       selection.advice(view.session(), exposed)));
  }
  return answer;
}

}  // namespace

Tool get_tables(const Databases& databases) {
  return {
      .name = "get_tables",
      .title = "List tables",
      .description = "Lists tables and views, with estimated rows and comments, as CSV.",
      .fields = {source_field(databases),
                 catalog_field,
                 schema_field,
                 {"pattern", Field::Type::string, "Only names that match; % matches any run of characters."},
                 offset_field},
      .start = [](Call& call) { start_listing(call, "pattern", list_tables); },
  };
}

}  // namespace sluice::tools
