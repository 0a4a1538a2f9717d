#include "config/prp_file.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "base/text.hpp"
#include "config/jdbc_url.hpp"
#include "config/properties.hpp"
#include "config/table_patterns.hpp"
#include "config/text_file.hpp"
#include "config/url.hpp"
#include "config/values.hpp"

namespace sluice::config {
namespace {

struct Prp {
  ServerSettings server;
  SourceSettings source;
};

struct PrpKey {
  std::string_view name;
  bool required;
  void (*set)(Prp&, std::string_view);
};

// They are read in this order: what JdbcUrl means depends on DriverClass.
constexpr PrpKey prp_keys[] = {
    {"Prefix", true, [](Prp& p, auto text) { p.source.name = p.server.tool_prefix = parse_name(text); }},
    {"DriverClass", true, [](Prp& p, auto text) { p.source.driver_class = text; }},
    {"DriverPath", true, [](Prp& p, auto text) { p.source.driver_path = resolve(p.source.base_dir, text); }},
    {"JdbcUrl", true, [](Prp& p, auto text) { set_native_url(p.source, parse_url(text)); }},
    {"Tables", false, [](Prp& p, auto text) { p.source.tables = parse_table_patterns(text); }},
    {"AllowFunctions", false,
     [](Prp& p, auto text) {
       for (const auto& [catalog, schema, name] : parse_table_patterns(text)) {
         p.source.allow_functions.push_back((schema.empty() ? "" : schema + '.').append(name));
       }
     }},
    {"LogFile", false, [](Prp& p, auto text) { p.server.log_file = resolve(p.source.base_dir, text); }},
    {"ServerName", false, [](Prp& p, auto text) { p.server.name = text; }},
    {"ServerVersion", false, [](Prp& p, auto text) { p.server.version = text; }},
};

/// CData's server ignores keys it does not know, so a file that works there may have some. They are not
/// named, as a broken line may start with a password. A misspelt Tables would expose every table.
void check_unknown_property(const Property& property, const std::filesystem::path& file, Faults& faults) {
  const std::string tables[] = {"Tables"};
  if (!close_names(property.key, tables).empty()) {
    faults.add(property.line, "unknown key; did you mean Tables?");
  } else {
    log::warning(file.string() + ":" + std::to_string(property.line) + ": ignoring an unknown key");
  }
}

}  // namespace

Settings parse_prp(std::string_view text, const std::filesystem::path& file) {
  Faults faults(file);
  std::vector<Property> properties = parse_properties(text, faults);
  Prp prp;
  prp.source.base_dir = folder_of(file);

  std::vector<std::string> missing;
  for (const PrpKey& key : prp_keys) {
    const auto is_it = [&](const Property& property) { return equal_ignoring_case(property.key, key.name); };
    const auto last = std::find_if(properties.rbegin(), properties.rend(), is_it);
    if (last != properties.rend() && !trim(last->value).empty()) {
      faults.check(last->line, std::string(key.name), [&] { key.set(prp, trim(last->value)); });
    } else if (key.required) {
      missing.emplace_back(key.name);
    }
    std::erase_if(properties, is_it);
  }
  for (const Property& property : properties) check_unknown_property(property, file, faults);
  if (!missing.empty()) faults.add(Faults::whole_file, "missing or empty: " + join(missing));
  faults.throw_if_any();
  Settings settings;
  settings.server = prp.server;
  settings.sources = {prp.source};
  settings.from_prp = true;
  return settings;
}

}  // namespace sluice::config
