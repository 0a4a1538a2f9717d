#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "config/toml_keys.hpp"
#include "config/values.hpp"

namespace sluice::config {
namespace {

using Type = DeclaredParameter::Type;

void set_choices(DeclaredParameter& parameter, const TomlValue& value) {
  const Json choices = value.json();
  if (!choices.is_array() || choices.empty())
    throw BadSettings("expected a list of the values that may be given");
  for (const Json& choice : choices) parameter.choices.push_back(choice.dump());
}

void set_origin(DeclaredParameter& parameter, const TomlValue& value) {
  parameter.from = value.text();
  if (!parameter.from.starts_with("caller.") || parameter.from.ends_with('.'))
    throw BadSettings(R"(expected "caller.name", or "caller." and the name of an attribute or a claim)");
}

constexpr TomlKey<DeclaredParameter> parameter_keys[] = {
    {"type",
     [](auto& s, auto& v) {
       s.type = Type(v.choice({"string", "integer", "number", "boolean", "array"}));
     }},
    {"items",
     [](auto& s, auto& v) {
       s.items = Type(v.choice({"string", "integer", "number", "boolean"}));
     }},
    {"description", [](auto& s, auto& v) { s.description = v.text(); }},
    {"optional", [](auto& s, auto& v) { s.optional = v.boolean(); }},
    {"default", [](auto& s, auto& v) { s.default_json = v.json().dump(); }},
    {"enum", set_choices},
    {"minimum", [](auto& s, auto& v) { s.minimum = v.real(); }},
    {"maximum", [](auto& s, auto& v) { s.maximum = v.real(); }},
    {"pattern", [](auto& s, auto& v) { s.pattern = v.text(); }},
    {"from", set_origin},
};

void read_parameter(const TomlSection& section, DeclaredParameter& parameter) {
  parameter.name = section.name();
  section.read(parameter_keys, parameter);
  const Type scalar = parameter.type == Type::array ? parameter.items : parameter.type;
  if (section.has("items") && parameter.type != Type::array) section.fault("items is for an array");
  if (section.has("pattern") && scalar != Type::string) section.fault("pattern is for a string");
  if ((parameter.minimum || parameter.maximum) && scalar != Type::integer && scalar != Type::number)
    section.fault("minimum and maximum are for an integer or a number");
  if (parameter.minimum && parameter.maximum && *parameter.minimum > *parameter.maximum)
    section.fault("minimum is above maximum");
  if (!parameter.from.empty() && parameter.type == Type::array) section.fault("from cannot fill an array");
}

constexpr TomlKey<DeclaredTool> tool_keys[] = {
    {"title", [](auto& s, auto& v) { s.title = v.text(); }},
    {"description", [](auto& s, auto& v) { s.description = trim(v.text()); }},
    {"sql", [](auto& s, auto& v) { s.sql = v.text(); }, true},
};

}  // namespace

void read_tools(const TomlSection& document, Settings& settings) {
  document.enter_each("tools", [&](const TomlSection& section) {
    DeclaredTool& tool = settings.tools.emplace_back();
    tool.place = section.place();
    section.read(tool_keys, tool, {"source", "params"});
    if (settings.sources.size() == 1) tool.source = settings.sources[0].name;
    if (tool.source.empty() && !section.has("source")) section.fault("source is missing");
    section.read("source", [&](const TomlValue& value) {
      tool.source = value.text();
      require_named("source", tool.source, settings.sources);
    });
    section.enter_each(
        "params", [&](const TomlSection& entry) { read_parameter(entry, tool.parameters.emplace_back()); });
    tool.name = parse_name(section.name());
  });
}

}  // namespace sluice::config
