#include <fmt/core.h>

#include <algorithm>
#include <sluice/driver.hpp>

#include "access/names.hpp"
#include "access/shapes.hpp"
#include "access/tables.hpp"
#include "base/text.hpp"
#include "tools/listing.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

/// A pattern may match thousands of tables, of which a page holds few.
constexpr std::size_t tables_at_once = 100;

/// Reads `"Sales"."Order"`, as an agent that has just written SQL will give it.
Selection taken_apart(const Selection& selection) {
  std::vector<std::string> parts(1);
  bool quoted = false;
  for (const char c : trim(selection.table)) {
    if (std::string_view("\"`[]").find(c) != std::string_view::npos) {
      quoted = !quoted;
    } else if (c == '.' && !quoted) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  if (parts.back().empty()) return selection;
  return {parts.size() > 2 ? parts[parts.size() - 3] : selection.catalog,
          parts.size() > 1 ? parts[parts.size() - 2] : selection.schema, parts.back()};
}

/// Without a schema, a name means the table that it means in a query, if there is one.
std::vector<catalog::Table> preferring_bare(const Selection& selection, std::vector<catalog::Table> tables) {
  const bool is_pattern = selection.table.find_first_of("%*") != std::string::npos;
  if (selection.schema.empty() && !is_pattern &&
      std::ranges::any_of(tables, &catalog::Table::reached_by_bare_name)) {
    std::erase_if(tables, [](const catalog::Table& table) { return !table.reached_by_bare_name; });
  }
  return tables;
}

/// An exact name needs no listing, and finds system tables and partitions too.
std::vector<catalog::Table> named_exactly(const access::View& view, const Selection& selection) {
  if (selection.schema.find_first_of("%*") != std::string::npos) return {};
  const std::string_view name = selection.table;
  std::vector<catalog::Table> named = *view.catalog.tables(view.lease, {&name, 1}, view.age)[0];
  std::erase_if(named, [&](const catalog::Table& table) {
    const bool asked_for = table.reached_by_bare_name || table.schema == selection.schema;
    return !asked_for || table.kind == "other" || !access::is_exposed(view, table);
  });
  return selection.pick(view.session(), std::move(named));
}

std::vector<catalog::Table> find_tables(const access::View& view, const Selection& selection) {
  const source::Session& session = view.session();
  if (auto named = named_exactly(view, selection); !named.empty()) return named;
  const std::vector<catalog::Table> exposed = access::exposed_names(view);
  const Selection in_parts = taken_apart(selection).as_for(session);
  for (const Selection& reading : {selection, in_parts}) {
    std::vector<catalog::Table> tables = reading.pick(session, exposed);
    if (!tables.empty()) return preferring_bare(reading, std::move(tables));
  }
  if (auto named = named_exactly(view, in_parts); !named.empty()) return named;
  throw Error(
      ErrorCode::schema_not_available,
      fmt::format("Source '{}' has no table {}. {}", view.settings.name,
                  access::dotted(selection.schema, selection.table), in_parts.advice(session, exposed)));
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
