#include "mybatis/parameter_literals.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "mybatis/names.hpp"
#include "mybatis/sample_values.hpp"
#include "sql/literals.hpp"

namespace sluice::mybatis {
namespace {

/// As the text of an SQL array, `{1,"a"}`.
std::string array_text(const Value& list) {
  std::vector<std::string> items;
  for (const Value& item : list.items()) {
    items.push_back(item.is(Value::Kind::list)   ? array_text(item)
                    : item.is(Value::Kind::null) ? "NULL"
                                                 : sql::array_item(item.java_text()));
  }
  return '{' + join(items, ",") + '}';
}

}  // namespace

std::string literal_of(const Value& value, const sql::Syntax& syntax) {
  if (value.is(Value::Kind::null)) return "NULL";
  if (value.is(Value::Kind::boolean)) return std::string(sql::boolean_literal(syntax, value.whole() != 0));
  if (value.is(Value::Kind::subquery)) return '(' + value.text() + ')';
  std::string text = value.java_text();
  return value.is_number() && sql::is_number_literal(text) ? text : sql::string_literal(syntax, text);
}

std::string literal_for(const Placeholder& placeholder, const Value& value, const sql::Syntax& syntax,
                        Notes& notes) {
  const auto remark = [&](std::string_view text) {
    notes.add(fmt::format("#{{{}}} {}.", excerpt(placeholder.property), text));
  };
  if (placeholder.mode == "OUT") remark("is an OUT parameter, written as NULL");
  if (!placeholder.type_handler.empty())
    remark("passes through " + excerpt(simple_name(placeholder.type_handler)) + ", which is not run here");
  if (value.is(Value::Kind::list) && placeholder.is_array()) {
    return sql::string_literal(syntax, array_text(value));
  }
  if (value.is_collection()) {
    remark("is not a single value, so it is written as JSON");
    return sql::string_literal(syntax, value.json());
  }
  // JSON has fewer types than Java, so the declared one decides between 7 and '7'.
  const ValueType declared =
      type_named(placeholder.java_type.empty() ? placeholder.jdbc_type : placeholder.java_type);
  if (value.is_number() && declared == ValueType::text) return sql::string_literal(syntax, value.java_text());
  if ((declared == ValueType::integer || declared == ValueType::decimal) && value.is_text() &&
      sql::is_number_literal(value.text())) {
    return value.text();
  }
  return literal_of(value, syntax);
}

}  // namespace sluice::mybatis
