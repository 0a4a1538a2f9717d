#include "tools/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "mcp/parse_json.hpp"

namespace sluice::tools {
namespace {

constexpr std::size_t most_faults = 100;
constexpr double largest_integer = 9007199254740991;

std::string type_name(const Field& field) {
  switch (field.type) {
    case Field::Type::string:
    case Field::Type::json:
      return "string";
    case Field::Type::integer:
      return "integer";
    case Field::Type::boolean:
      return "boolean";
    case Field::Type::object:
      return "object";
    case Field::Type::custom:
      return Json::parse(field.schema).at("type");
    default:
      return "array";
  }
}

/// Models and clients have more than one way to send a list or an object, and each can mean only one thing.
void put_in_usual_form(const Field& field, Json& value) {
  using enum Field::Type;
  if (field.type == json && !value.is_string()) value = value.dump();
  if (!value.is_string() || (field.type != object && field.type != strings && field.type != names)) return;
  const std::string text(trim(value.get_ref<const std::string&>()));
  if (text.starts_with(field.type == object ? "{" : "[\"")) {
    try {
      value = mcp::parse_json(text);
    } catch (const mcp::BadJson&) {
      return;  // It is then refused as the string that it is.
    }
  } else if (field.type != object) {
    value = Json::array();
    for (const std::string_view item :
         field.type == names ? split(text, ',') : std::vector<std::string_view>{text}) {
      if (!trim(item).empty()) value.push_back(trim(item));
    }
  }
}

std::string fault_of_items(const Json& value, std::string_view expected, bool (*fits)(const Json&)) {
  if (!value.is_array()) return mismatch("array", value);
  const auto odd = std::ranges::find_if_not(value, fits);
  return odd == value.end() ? "" : fmt::format("item {}: {}", odd - value.begin(), mismatch(expected, *odd));
}

/// Empty if there is none.
std::string fault_of(const Field& field, const Json& value) {
  switch (field.type) {
    case Field::Type::string:
    case Field::Type::json: {
      if (!value.is_string()) return mismatch("string", value);
      const std::string_view text = value.get_ref<const std::string&>();
      if (trim(text).empty()) return field.required ? "must not be empty" : "";
      if (text.find('\0') != std::string_view::npos && field.name != "sql" && field.name != "logText")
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
    case Field::Type::boolean:
      return value.is_boolean() ? "" : mismatch("boolean", value);
    case Field::Type::object:
      return value.is_object() ? "" : mismatch("object", value);
    case Field::Type::values:
      return fault_of_items(value, "string, number, boolean or null",
                            [](const Json& item) { return item.is_primitive(); });
    case Field::Type::strings:
    case Field::Type::names:
      return fault_of_items(value, "string", [](const Json& item) { return item.is_string(); });
    case Field::Type::custom:
      return field.check(value);
  }
  return {};
}

std::string unknown_field(const std::string& name, std::span<const Field> fields) {
  std::vector<std::string> names;
  for (const Field& field : fields) names.emplace_back(field.name);
  const std::vector<std::string> close = close_names(name, names);
  return close.empty() ? fmt::format("unknown field (there are {})", names.empty() ? "none" : join(names))
                       : fmt::format("unknown field (did you mean '{}'?)", close[0]);
}

}  // namespace

std::string schema_of(std::span<const Field> fields) {
  using Ordered = nlohmann::ordered_json;
  Ordered schema = {{"type", "object"}, {"properties", Ordered::object()}};
  for (const Field& field : fields) {
    if (!field.listed) continue;
    Ordered& property = schema["properties"][std::string(field.name)];
    if (field.type == Field::Type::custom) {
      property = Ordered::parse(field.schema);
    } else {
      property["type"] = type_name(field);
      if (property["type"] == "array") property["items"] = {{"type", "string"}};
      if (field.type == Field::Type::integer) property["minimum"] = field.minimum;
      if (!field.choices.empty()) property["enum"] = field.choices;
    }
    if (!field.description.empty()) property["description"] = field.description;
    if (field.required) schema["required"].push_back(field.name);
  }
  return schema.dump();
}

std::string mismatch(std::string_view expected, const Json& value) {
  return fmt::format("expected {}, received {}", expected, value.type_name());
}

void BadFields::add(std::string_view field, std::string_view fault) {
  if (fault.empty()) return;
  faults_.push_back(fmt::format("Field '{}': {}", utf8::prefix(field, 128), fault));
  if (faults_.size() > most_faults) {
    faults_.back() = "and more";
    throw_if_any();
  }
}

void BadFields::throw_if_any() const {
  if (!faults_.empty())
    throw Error(ErrorCode::invalid_argument, "Input validation error: " + join(faults_, "; "));
}

access::Parameter parameter_of(const Json& value) {
  if (value.is_string()) return {SLUICE_TEXT, value.get<std::string>()};
  if (value.is_null()) return {SLUICE_NULL, {}};
  return {value.is_boolean() ? SLUICE_BOOLEAN : SLUICE_NUMBER, value.dump()};
}

Arguments::Arguments(Json json, std::span<const Field> fields) {
  BadFields bad;
  for (const Field& field : fields) {
    if (const auto other = json.find(field.alias); !field.alias.empty() && other != json.end()) {
      Json value = std::move(*other);
      json.erase(other);
      if (Json& own = json[field.name]; own.is_null()) {
        own = std::move(value);
      } else if (!value.is_null() && value != own) {
        bad.add(field.alias, fmt::format("differs from '{}'; give one of the two", field.name));
      }
    }
    if (const auto value = json.find(field.name); value != json.end() && !value->is_null()) {
      put_in_usual_form(field, *value);
      bad.add(field.name, fault_of(field, *value));
    } else if (field.required) {
      bad.add(field.name, fmt::format("required, expected {}{}", type_name(field), field.hint));
    }
  }
  // Ignoring a misspelt `offset` or `dataSource` would give the wrong rows.
  for (auto item = json.begin(); item != json.end(); ++item) {
    if (std::ranges::count(fields, item.key(), &Field::name) == 0)
      bad.add(item.key(), unknown_field(item.key(), fields));
  }
  bad.throw_if_any();
  json_ = std::make_shared<const Json>(std::move(json));
}

const Json* Arguments::find(std::string_view name) const {
  const auto found = json_->find(name);
  return found == json_->end() || found->is_null() ? nullptr : &*found;
}

std::string Arguments::text(std::string_view name) const {
  const Json* value = find(name);
  return value && !trim(value->get_ref<const std::string&>()).empty() ? value->get<std::string>() : "";
}

std::optional<std::uint64_t> Arguments::integer(std::string_view name) const {
  const Json* value = find(name);
  return value ? std::optional(value->get<std::uint64_t>()) : std::nullopt;
}

bool Arguments::boolean(std::string_view name) const {
  const Json* value = find(name);
  return value && value->get<bool>();
}

std::vector<std::string> Arguments::strings(std::string_view name) const {
  const Json* array = find(name);
  return array ? array->get<std::vector<std::string>>() : std::vector<std::string>();
}

std::vector<access::Parameter> Arguments::values(std::string_view name) const {
  std::vector<access::Parameter> values;
  if (const Json* array = find(name))
    std::ranges::transform(*array, std::back_inserter(values), parameter_of);
  return values;
}

}  // namespace sluice::tools
