#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "sql/write_traits.hpp"
#include "tools/record.hpp"
#include "tools/tool.hpp"
#include "writes/stored_rows.hpp"

namespace sluice::tools {
namespace {

/// What finds the new row on an engine without RETURNING: a key that was given or counted, or else all that
/// was given.
writes::BoundSql condition_for_new_row(const RecordForm& form, std::vector<GivenField> fields) {
  const sql::WriteTraits& traits = sql::write_traits(form.syntax());
  if (!traits.is_last_row.empty()) return {std::string(traits.is_last_row)};

  const auto is_given = [&](const std::string& name) {
    return std::ranges::any_of(fields, [&](const GivenField& field) { return field.column->name == name; });
  };
  // Zero asks a counter for its next number.
  std::erase_if(fields, [](const GivenField& field) {
    return field.value.kind == SLUICE_NULL || (field.column->auto_assigned && field.value.text == "0");
  });
  const auto& columns = form.shape().columns;
  const auto counter = std::ranges::find_if(columns, &catalog::Column::auto_assigned);
  if (counter != columns.end() && !is_given(counter->name) && !traits.generated_key.empty())
    return {fmt::format("{} = {}", form.name_of({&*counter, {}}), traits.generated_key)};

  for (const catalog::Key& key : form.shape().keys) {
    if (key.kind == catalog::Key::Kind::foreign || !std::ranges::all_of(key.columns, is_given)) continue;
    std::erase_if(fields, [&](const GivenField& field) {
      return std::ranges::count(key.columns, field.column->name) == 0;
    });
    break;
  }
  writes::BoundSql condition;
  form.append_pairs(fields, " AND ", condition);
  return condition;
}

writes::Script insert_of(RecordForm& form, const Arguments& arguments) {
  const std::vector<GivenField> fields = form.fields(arguments, "values", RecordForm::Use::insert);
  form.bad.throw_if_any();

  std::vector<std::string> names;
  writes::BoundSql values;
  for (const GivenField& field : fields) {
    if (!names.empty()) values.text += ", ";
    names.push_back(form.name_of(field));
    writes::append_value(form.syntax(), field.value, values);
  }
  const std::string row = fields.empty() ? std::string(sql::write_traits(form.syntax()).default_row)
                                         : fmt::format("({}) VALUES ({})", join(names), values.text);
  return {{fmt::format("INSERT INTO {} {}", form.table_name(), row)},
          std::move(values.parameters),
          writes::Record{.condition = condition_for_new_row(form, fields)}};
}

}  // namespace

Tool add_record(const Databases& databases) {
  return {
      .name = "add_record",
      .title = "Add a record",
      .description = "Inserts one row, and returns it as stored.",
      .fields = {source_field(databases),
                 {"table", Field::Type::string, "", true},
                 {"values", Field::Type::object, "By column name. Bytes are \\x00ff.", true},
                 approval_field},
      .start = [](Call& call) { start_record(call, insert_of); },
      .needs = Tool::Needs::writable_source,
      .annotations = only_adds,
  };
}

}  // namespace sluice::tools
