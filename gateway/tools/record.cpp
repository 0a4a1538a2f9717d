#include "tools/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "access/names.hpp"
#include "access/write.hpp"
#include "base/text.hpp"
#include "catalog/types.hpp"
#include "sql/write_traits.hpp"
#include "tools/column_value.hpp"
#include "tools/table_names.hpp"
#include "writes/stored_rows.hpp"

namespace sluice::tools {
namespace {

access::VisibleShape shape_to_write(const access::View& view, const std::string& name) {
  const Selection selection{{}, {}, name};
  std::vector<catalog::Table> tables = tables_called(view, selection);
  if (tables.empty()) throw no_such_table(view, selection);
  if (tables.size() > 1) {
    std::vector<std::string> names;
    names.reserve(tables.size());
    for (const catalog::Table& table : tables) names.push_back(access::dotted(table.schema, table.name));
    BadFields bad;
    bad.add("table", "could be any of " + join(names));
    bad.throw_if_any();
  }
  if (!access::may_write(view, tables[0])) {
    throw Error(ErrorCode::access_denied,
                fmt::format("Your roles may not write {}.", access::spelled(view.session(), tables[0])));
  }
  return std::move(access::visible_shapes(view, tables)[0]);
}

bool is_required(const catalog::Column& column) {
  return !column.nullable && !column.default_value && !column.auto_assigned && !column.generated;
}

/// With the limits of its type, also where the engine keeps to none.
catalog::Column as_declared(catalog::Column column, const sql::Syntax& syntax) {
  if (sql::write_traits(syntax).has_one_integer_type)
    catalog::read_type(column.type, /*enforced=*/true, column);
  return column;
}

}  // namespace

RecordForm::RecordForm(const access::View& view, const std::string& table)
    : session_(view.session()), syntax_(access::syntax_of(session_)), shape_(shape_to_write(view, table)) {}

std::string RecordForm::table_name() const {
  return access::spelled(session_, shape_.table);
}

std::string RecordForm::name_of(const GivenField& field) const {
  return access::spelled(session_, field.column->name);
}

const catalog::Column* RecordForm::column_called(const std::string& name) const {
  const auto& columns = shape_.columns;
  if (const auto exact = std::ranges::find(columns, name, &catalog::Column::name); exact != columns.end())
    return &*exact;
  const auto is_alike = [&](const catalog::Column& column) { return equal_ignoring_case(column.name, name); };
  return std::ranges::count_if(columns, is_alike) == 1 ? &*std::ranges::find_if(columns, is_alike) : nullptr;
}

std::vector<GivenField> RecordForm::fields(const Arguments& arguments, std::string_view argument, Use use) {
  const Json& object = *arguments.find(argument);
  if (object.empty() && use != Use::insert) bad.add(argument, "must name at least one column");
  std::vector<std::string> names;
  for (const catalog::Column& column : shape_.columns) names.push_back(column.name);

  std::vector<GivenField> given;
  std::vector<const catalog::Column*> named;
  for (auto item = object.begin(); item != object.end(); ++item) {
    const std::string field = fmt::format("{}.{}", argument, item.key());
    const catalog::Column* column = column_called(item.key());
    if (!column) {
      const std::vector<std::string> close = close_names(item.key(), names);
      bad.add(field,
              fmt::format("{} has no such column ({})", table_name(),
                          close.empty() ? "get_columns lists them" : "did you mean '" + close[0] + "'?"));
    } else if (std::ranges::count(named, column) > 0) {
      bad.add(field, "is given twice");
    } else if (item->is_null() && use == Use::insert && column->auto_assigned) {
      continue;
    } else if (use != Use::key && (column->generated || column->always_assigned)) {
      bad.add(field, "is set by the database; leave it out");
    } else if (item->is_null() && (use == Use::key || !column->nullable)) {
      bad.add(field, "must not be null");
    } else if (item->is_null()) {
      given.push_back({column, {SLUICE_NULL, {}}});
    } else if (auto value =
                   value_for(use == Use::key ? *column : as_declared(*column, syntax_), *item, syntax_);
               auto* fault = std::get_if<std::string>(&value)) {
      bad.add(field, *fault);
    } else {
      given.push_back({column, std::get<access::Parameter>(std::move(value))});
    }
    named.push_back(column);
  }
  for (const catalog::Column& column : shape_.columns) {
    if (use == Use::insert && is_required(column) && std::ranges::count(named, &column) == 0)
      bad.add(fmt::format("{}.{}", argument, column.name), "required, expected " + column.type);
  }
  std::ranges::sort(given, {}, &GivenField::column);
  return given;
}

void RecordForm::append_pairs(std::span<const GivenField> fields, std::string_view separator,
                              writes::BoundSql& sql) const {
  for (const GivenField& field : fields) {
    if (&field != fields.data()) sql.text += separator;
    sql.text += name_of(field) + " = ";
    writes::append_value(syntax_, field.value, sql);
  }
}

void start_record(Call& call, writes::Script (*compose)(RecordForm&, const Arguments&)) {
  start_write(call, call.database(), [compose, arguments = call.arguments](access::View view) {
    // A refusal is never based on what the catalog remembers.
    for (;; view.age = catalog::fresh) {
      try {
        RecordForm form(view, arguments.text("table"));
        writes::Script script = compose(form, arguments);
        script.allows_samples = true;
        return script;
      } catch (const source::DatabaseError&) {
        throw;
      } catch (const Error&) {
        if (view.age == catalog::fresh) throw;
      }
    }
  });
}

}  // namespace sluice::tools
