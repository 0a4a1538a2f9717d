#include <fmt/core.h>

#include <algorithm>
#include <sluice/driver.hpp>

#include "access/names.hpp"
#include "access/shapes.hpp"
#include "access/tables.hpp"
#include "base/text.hpp"
#include "tools/listing.hpp"
#include "tools/table_names.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

/// A pattern may match thousands of tables, of which a page holds few.
constexpr std::size_t tables_at_once = 100;

std::vector<catalog::Table> find_tables(const access::View& view, const Selection& selection) {
  if ((selection.schema + selection.table).find_first_of("%*") == std::string::npos) {
    if (auto named = tables_called(view, selection); !named.empty()) return named;
  } else {
    const std::vector<catalog::Table> exposed = access::exposed_names(view);
    for (const Selection& reading : {selection, taken_apart(selection)}) {
      if (auto matching = reading.pick(view.session(), exposed); !matching.empty()) return matching;
    }
  }
  throw no_such_table(view, selection);
}

/// "PK", "UNIQUE", "UNIQUE (day shop)", "FK customer.id", or several. A table that is not exposed is not
/// named.
std::string keys_on(const catalog::Shape& shape, const std::string& column) {
  using enum catalog::Key::Kind;
  std::vector<std::string> marks;
  for (const catalog::Key::Kind kind : {primary, unique, foreign}) {
    for (const catalog::Key& key : shape.keys) {
      const auto place =
          static_cast<std::size_t>(std::ranges::find(key.columns, column) - key.columns.begin());
      if (key.kind != kind || place == key.columns.size()) continue;
      std::string mark = kind == primary ? "PK" : kind == unique ? "UNIQUE" : "FK";
      if (kind == unique && key.columns.size() > 1) mark += " (" + join(key.columns, " ") + ')';
      if (kind == foreign && !key.target_table.empty()) {
        mark += ' ' + access::dotted(key.target_schema == shape.table.schema ? "" : key.target_schema,
                                     key.target_table);
        if (!key.target_columns[place].empty()) mark += '.' + key.target_columns[place];
      }
      if (std::ranges::count(marks, mark) == 0) marks.push_back(std::move(mark));
    }
  }
  return join(marks, "; ");
}

std::string remarks_on(const catalog::Column& column, access::Sight sight) {
  if (sight == access::Sight::open) return column.remarks;
  return std::string("Masked: it can only be selected, and reads ***.")
             .append(column.remarks.empty() ? "" : " ") +
         column.remarks;
}

Answer list_columns(access::View view, const Selection& selection, std::uint64_t offset) {
  const std::vector<catalog::Table> tables = find_tables(view, selection.as_for(view.session()));
  TableRows rows(view.session(), {"Column", "DataType", "Nullable", "Key", "Default", "Remarks"},
                 {.offset = offset, .bytes = view.settings.max_bytes});
  for (std::size_t first = 0; first < tables.size(); first += tables_at_once) {
    const auto some = std::span(tables).subspan(first, std::min(tables_at_once, tables.size() - first));
    for (const access::VisibleShape& shape : access::visible_shapes(view, some)) {
      if (shape.columns.empty() && !shape.lacks_columns)
        rows.note(shape.table.name + " shows no columns. If it is a view, what it selects may be gone.");
      for (std::size_t i = 0; i < shape.columns.size(); ++i) {
        const catalog::Column& column = shape.columns[i];
        if (column.internal) continue;
        const bool fits =
            rows.add(shape.table, {cell(column.name), cell(column.type), cell(column.nullable ? "YES" : "NO"),
                                   cell(keys_on(shape, column.name)),
                                   column.default_value ? sdk::value(*column.default_value) : cell(""),
                                   cell(remarks_on(column, shape.sights[i]))});
        if (!fits) return rows.take_answer();
      }
    }
  }
  return rows.take_answer();
}

}  // namespace

Tool get_columns(const Databases& databases) {
  return {
      .name = "get_columns",
      .title = "List columns",
      .description = "Lists a table's columns, with types, keys, defaults and comments, as CSV.",
      .fields = {source_field(databases),
                 catalog_field,
                 schema_field,
                 {"table", Field::Type::string, "The table's name, or a pattern in which % matches any run.",
                  true},
                 offset_field},
      .start = [](Call& call) { start_listing(call, "table", list_columns); },
  };
}

}  // namespace sluice::tools
