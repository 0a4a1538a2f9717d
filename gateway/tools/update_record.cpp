#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/utf8.hpp"
#include "tools/record.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

writes::Script update_of(RecordForm& form, const Arguments& arguments) {
  std::vector<GivenField> key = form.fields(arguments, "key", RecordForm::Use::key);
  const std::vector<GivenField> values = form.fields(arguments, "values", RecordForm::Use::update);
  form.bad.throw_if_any();

  writes::BoundSql update{fmt::format("UPDATE {} SET ", form.table_name())};
  form.append_pairs(values, ", ", update);
  update.text += " WHERE ";
  form.append_pairs(key, " AND ", update);

  // The update may change the key itself.
  for (GivenField& part : key) {
    const auto changed = std::ranges::find(values, part.column, &GivenField::column);
    if (changed != values.end()) part.value = changed->value;
  }
  writes::BoundSql condition;
  form.append_pairs(key, " AND ", condition);

  const std::string shown(utf8::prefix(arguments.find("key")->dump(), 300));
  return {{std::move(update.text)},
          std::move(update.parameters),
          writes::Record{
              fmt::format("Record not found: no row of {} has the key {}.", form.table_name(), shown),
              fmt::format("More than one row of {} has the key {}. Give its primary key, or use run_write to "
                          "change them all.",
                          form.table_name(), shown),
              std::move(condition)}};
}

}  // namespace

Tool update_record(const Databases& databases) {
  return {
      .name = "update_record",
      .title = "Update a record",
      .description = "Changes some fields of one row, and returns it as stored.",
      .fields = {source_field(databases),
                 {"table", Field::Type::string, "", true},
                 {"key", Field::Type::object, "The key columns of the row, by name.", true},
                 {"values", Field::Type::object, "The fields to change.", true},
                 approval_field},
      .start = [](Call& call) { start_record(call, update_of); },
      .needs = Tool::Needs::writable_source,
      .annotations = may_destroy,
  };
}

}  // namespace sluice::tools
