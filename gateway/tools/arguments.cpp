#include "tools/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace sluice::tools {
namespace {

constexpr std::size_t most_faults = 20;
constexpr double largest_integer = 9007199254740991;

std::string_view type_name(Field::Type type) {
  return type == Field::Type::string ? "string" : type == Field::Type::integer ? "integer" : "array";
}

std::string mismatch(std::string_view expected, const Json& value) {
  return fmt::format("expected {}, received {}", expected, value.type_name());
}

/// Empty if there is none.
std::string fault_of(const Field& field, const Json& value) {
  switch (field.type) {
    case Field::Type::string: {
      if (!value.is_string()) return mismatch("string", value);
      const std::string_view text = value.get_ref<const std::string&>();
      if (trim(text).empty()) return field.required ? "must not be empty" : "";
      if (text.find('\0') != std::string_view::npos && field.name != "sql")
        return "must not hold the character NUL";
      if (field.choices.empty() || std::ranges::count(field.choices, to_lower(text)) > 0) return {};
      return fmt::format("expected one of {}, received '{}'", fmt::join(field.choices, ", "),
                         utf8::prefix(text, 40));
    }
    case Field::Type::integer: {
      if (!value.is_number()) return mismatch("integer", value);
      const double number = value.get<double>();
      if (number != std::trunc(number)) return fmt::format("expected integer, received {}", number);
      if (number < static_cast<double>(field.minimum))
        return fmt::format("must be at least {}", field.minimum);
      return number > largest_integer ? fmt::format("must be at most {:.0f}", largest_integer) : "";
    }
    case Field::Type::values: {
      if (!value.is_array()) return mismatch("array", value);
      const auto odd = std::ranges::find_if(value, [](const Json& item) { return item.is_structured(); });
      if (odd == value.end()) return {};
      return fmt::format("item {}: {}", odd - value.begin(),
                         mismatch("string, number, boolean or null", *odd));
    }
  }
  return {};
}

std::string unknown_field(const std::string& name, std::span<const Field> fields) {
  std::vector<std::string> names;
  for (const Field& field : fields) names.emplace_back(field.name);
  const std::vector<std::string> close = close_names(name, names);
  return close.empty() ? fmt::format("unknown field (there are {})", join(names))
                       : fmt::format("unknown field (did you mean '{}'?)", close[0]);
}

}  // namespace

std::string schema_of(std::span<const Field> fields) {
  nlohmann::ordered_json schema = {{"type", "object"}};
  for (const Field& field : fields) {
    auto& property = schema["properties"][std::string(field.name)];
    property["type"] = type_name(field.type);
    if (field.type == Field::Type::values) property["items"] = {{"type", "string"}};
    if (field.type == Field::Type::integer) property["minimum"] = field.minimum;
    if (!field.choices.empty()) property["enum"] = field.choices;
    property["description"] = field.description;
    if (field.required) schema["required"].push_back(field.name);
  }
  return schema.dump();
}

Arguments::Arguments(const Json& json, std::span<const Field> fields) : json_(json) {
  std::vector<std::string> faults;
  const auto complain = [&](std::string_view name, const std::string& fault) {
    if (!fault.empty()) faults.push_back(fmt::format("Field '{}': {}", utf8::prefix(name, 64), fault));
  };
  for (const Field& field : fields) {
    if (const Json* value = find(field.name)) {
      complain(field.name, fault_of(field, *value));
    } else if (field.required) {
      complain(field.name, fmt::format("required, expected {}{}", type_name(field.type), field.hint));
    }
  }
  // Ignoring a misspelt `offset` or `dataSource` would give the wrong rows.
  for (auto item = json.begin(); item != json.end() && faults.size() < most_faults; ++item) {
    if (std::ranges::count(fields, item.key(), &Field::name) == 0)
      complain(item.key(), unknown_field(item.key(), fields));
  }
  if (!faults.empty())
    throw Error(ErrorCode::invalid_argument, "Input validation error: " + join(faults, "; "));
}

const Json* Arguments::find(std::string_view name) const {
  const auto found = json_.find(name);
  return found == json_.end() || found->is_null() ? nullptr : &*found;
}

std::string Arguments::text(std::string_view name) const {
  const Json* value = find(name);
  return value && !trim(value->get_ref<const std::string&>()).empty() ? value->get<std::string>() : "";
}

std::optional<std::uint64_t> Arguments::integer(std::string_view name) const {
  const Json* value = find(name);
  return value ? std::optional(value->get<std::uint64_t>()) : std::nullopt;
}

std::vector<access::Parameter> Arguments::values(std::string_view name) const {
  std::vector<access::Parameter> values;
  const Json* array = find(name);
  if (!array) return values;
  for (const Json& item : *array) {
    if (item.is_string()) {
      values.push_back({SLUICE_TEXT, item.get<std::string>()});
    } else if (item.is_null()) {
      values.push_back({SLUICE_NULL, {}});
    } else {
      values.push_back({item.is_boolean() ? SLUICE_BOOLEAN : SLUICE_NUMBER, item.dump()});
    }
  }
  return values;
}

}  // namespace sluice::tools
