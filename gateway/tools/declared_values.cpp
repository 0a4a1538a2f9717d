#include "tools/declared_values.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "config/settings.hpp"
#include "mcp/parse_json.hpp"

namespace sluice::tools {
namespace {

using config::DeclaredParameter;
using Kind = DeclaredParameter::Type;

constexpr std::size_t most_array_items = 10'000;

std::string_view word_for(Kind kind) {
  return std::array{"string", "integer", "number", "boolean", "array"}.at(static_cast<std::size_t>(kind));
}

Kind scalar_kind(const DeclaredParameter& parameter) {
  return parameter.type == Kind::array ? parameter.items : parameter.type;
}

/// Null if the text is not JSON.
Json json_in(std::string_view text) {
  try {
    return mcp::parse_json(text);
  } catch (const mcp::BadJson&) {
    return nullptr;
  }
}

/// A number with more digits than a double holds comes as a string of its text.
bool is_long_number(const Json& value) {
  return value.is_string() && json_in(value.get_ref<const std::string&>()) == value;
}

/// What one value, or each item of an array, must be.
class Constraints {
 public:
  explicit Constraints(const DeclaredParameter& parameter) : parameter_(parameter) {
    if (!parameter.pattern.empty()) {
      pattern_.emplace(parameter.pattern, RE2::Quiet);
      if (!pattern_->ok()) throw config::BadSettings("pattern: " + pattern_->error());
    }
    std::vector<Json> choices;
    for (const std::string& text : parameter.choices) {
      const std::string fault = fault_of_scalar(choices.emplace_back(Json::parse(text)));
      if (!fault.empty()) throw config::BadSettings("enum: " + fault);
    }
    choices_ = std::move(choices);
  }

  std::string fault_of(const Json& value) const {
    if (parameter_.type != Kind::array) return fault_of_scalar(value);
    if (!value.is_array()) return mismatch("array", value);
    if (value.size() > most_array_items) return fmt::format("must have at most {} items", most_array_items);
    for (std::size_t i = 0; i < value.size(); ++i) {
      if (const std::string fault = fault_of_scalar(value[i]); !fault.empty())
        return fmt::format("item {}: {}", i, fault);
    }
    return {};
  }

 private:
  std::string fault_of_scalar(const Json& value) const {
    const Kind kind = scalar_kind(parameter_);
    std::string fault = kind == Kind::string    ? fault_of_string(value)
                        : kind != Kind::boolean ? fault_of_number(value, kind)
                        : value.is_boolean()    ? ""
                                                : mismatch("boolean", value);
    if (!fault.empty() || choices_.empty() || std::ranges::count(choices_, value) > 0) return fault;
    return fmt::format("expected one of {}", fmt::join(parameter_.choices, ", "));
  }

  std::string fault_of_string(const Json& value) const {
    if (!value.is_string()) return mismatch("string", value);
    const auto& text = value.get_ref<const std::string&>();
    if (text.find('\0') != std::string::npos) return "must not hold the character NUL";
    return !pattern_ || RE2::PartialMatch(text, *pattern_) ? ""
                                                           : "must match the pattern " + parameter_.pattern;
  }

  std::string fault_of_number(const Json& value, Kind kind) const {
    if (!value.is_number() && !is_long_number(value)) return mismatch(word_for(kind), value);
    const std::string text = parameter_of(value).text;
    // Its 64 bits of precision hold every integer that JSON gave as one.
    const long double number = std::strtold(text.c_str(), nullptr);
    const bool is_whole =
        value.is_string() ? text.find_first_of(".eE") == std::string::npos : number == std::trunc(number);
    if (kind == Kind::integer && !is_whole) return fmt::format("expected integer, received {:.40}", text);
    const auto as_written = [](double limit) { return std::strtold(fmt::to_string(limit).c_str(), nullptr); };
    if (parameter_.minimum && number < as_written(*parameter_.minimum))
      return fmt::format("must be at least {}", *parameter_.minimum);
    if (parameter_.maximum && number > as_written(*parameter_.maximum))
      return fmt::format("must be at most {}", *parameter_.maximum);
    return {};
  }

  const DeclaredParameter& parameter_;
  std::optional<RE2> pattern_;
  std::vector<Json> choices_;
};

std::string schema_for(const DeclaredParameter& parameter) {
  using Ordered = nlohmann::ordered_json;
  Ordered schema = {{"type", word_for(scalar_kind(parameter))}};
  for (const std::string& choice : parameter.choices) schema["enum"].push_back(Ordered::parse(choice));
  if (parameter.minimum) schema["minimum"] = Ordered::parse(fmt::to_string(*parameter.minimum));
  if (parameter.maximum) schema["maximum"] = Ordered::parse(fmt::to_string(*parameter.maximum));
  if (!parameter.pattern.empty()) schema["pattern"] = parameter.pattern;
  if (parameter.type == Kind::array) schema = {{"type", "array"}, {"items", schema}};
  if (!parameter.default_json.empty()) schema["default"] = Ordered::parse(parameter.default_json);
  return schema.dump();
}

/// Null if the caller lacks it.
Json from_identity(const DeclaredParameter& parameter, const Caller& caller) {
  const std::string_view name = std::string_view(parameter.from).substr(parameter.from.find('.') + 1);
  const auto attribute = caller.attributes.find(name);
  if (name != "name" && attribute == caller.attributes.end()) return nullptr;
  const std::string& text = name == "name" ? caller.name : attribute->second;
  Json value = parameter.type == Kind::string ? Json(text) : json_in(text);
  if (const std::string fault = Constraints(parameter).fault_of(value.is_null() ? Json(text) : value);
      !fault.empty())
    throw Error(ErrorCode::access_denied, fmt::format("Your {} does not suit this tool: {}.", name, fault));
  return value;
}

access::Parameter bound_scalar(Kind kind, const Json& value) {
  access::Parameter parameter = parameter_of(value);
  if (kind == Kind::integer && value.is_number_float())
    parameter.text = fmt::format("{:.0f}", value.get<double>());
  if (kind != Kind::string && value.is_string()) parameter.kind = SLUICE_NUMBER;
  return parameter;
}

sql::Bound::Type type_of_number(Kind kind, const access::Parameter& value) {
  using enum sql::Bound::Type;
  if (kind != Kind::integer) return kind == Kind::number ? decimal : other;
  const auto fits = [&](auto number) {
    return std::from_chars(value.text.data(), value.text.data() + value.text.size(), number).ec !=
           std::errc::result_out_of_range;
  };
  return fits(std::int32_t{}) ? integer : fits(std::int64_t{}) ? big_integer : decimal;
}

}  // namespace

Field field_for(const DeclaredParameter& parameter) {
  const auto constraints = std::make_shared<const Constraints>(parameter);
  if (!parameter.default_json.empty()) {
    const std::string fault = constraints->fault_of(Json::parse(parameter.default_json));
    if (!fault.empty()) throw config::BadSettings("default: " + fault);
  }
  return {.name = parameter.name,
          .type = Field::Type::custom,
          .description = parameter.description,
          .required = !parameter.optional && parameter.default_json.empty(),
          .schema = schema_for(parameter),
          .check = [constraints](const Json& value) { return constraints->fault_of(value); }};
}

Json value_of(const DeclaredParameter& parameter, const Arguments& arguments, const Caller& caller) {
  if (parameter.from.empty()) {
    if (const Json* given = arguments.find(parameter.name)) return *given;
  } else if (Json own = from_identity(parameter, caller); !own.is_null()) {
    return own;
  } else if (parameter.default_json.empty()) {
    // As NULL it could switch a filter off.
    throw Error(ErrorCode::access_denied,
                fmt::format("This tool needs {}, which your identity lacks.", parameter.from));
  }
  return parameter.default_json.empty() ? Json() : Json::parse(parameter.default_json);
}

sql::Bound bind_value(const DeclaredParameter& parameter, const Json& value, const sql::Syntax& syntax,
                      bool as_list, std::vector<access::Parameter>& values) {
  const Kind kind = scalar_kind(parameter);
  std::vector<access::Parameter> items;
  for (const Json& item : value.is_array() ? value : Json::array({value}))
    items.push_back(bound_scalar(kind, item));
  if (parameter.type == Kind::array && !as_list) {
    std::vector<std::string> texts;
    texts.reserve(items.size());
    for (access::Parameter& item : items) texts.push_back(std::move(item.text));
    const std::string native = sql::array_text(syntax, texts);
    values.push_back(parameter_of(value.is_null() ? value : Json(native.empty() ? value.dump() : native)));
    return {};
  }

  sql::Bound bound = {items.size()};
  for (access::Parameter& item : items) {
    bound.type = std::max(bound.type, type_of_number(kind, item));
    values.push_back(std::move(item));
  }
  return bound;
}

}  // namespace sluice::tools
