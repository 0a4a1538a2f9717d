#include "config/toml_file.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "config/faults.hpp"
#include "config/text_file.hpp"
#include "config/toml_keys.hpp"
#include "config/values.hpp"

namespace sluice::config {
namespace {

/// toml++'s account of a syntax error, without the file's own text, which it gives after "saw" or in quotes.
std::string without_file_text(std::string_view description) {
  description = description.substr(0, description.find("saw "));
  if (description.find(": expected ") == std::string_view::npos) {
    description = description.substr(0, description.find('\''));
  }
  return std::string(description.substr(0, description.find_last_not_of(" ,;:") + 1));
}

/// toml++ limits how deep arrays nest, but recurses once for each part of a dotted key.
void check_key_depth(std::string_view text, Faults& faults) {
  constexpr std::size_t deepest = 256;
  std::size_t line = 1, dots = 0;
  char last = 0;
  for (const char c : text) {
    if (c == '\n') ++line;
    if (c == '\n' || c == '=' || c == ',') dots = 0;
    if (c == '.' && last != '.' && ++dots == deepest) faults.add(line, "a dotted key has too many parts");
    last = c;
  }
}

std::size_t line_of(const toml::key& key) {
  return key.source().begin.line;
}

class TomlFile {
 public:
  explicit TomlFile(const std::filesystem::path& file)
      : folder_(folder_of(file)), environment_(folder_ / ".env"), faults_(file) {}

  Settings read(std::string_view text) {
    const toml::table document = parse(text);
    Settings settings;
    refuse_unknown_keys(document, "", {"server", "sources"});
    if (const toml::table* server = section(document, "", "server")) {
      read_section(*server, "server.", server_keys(), settings.server);
    }
    if (const toml::table* sources = section(document, "", "sources"))
      settings.sources = read_sources(*sources);
    if (settings.sources.empty()) {
      faults_.add(Faults::whole_file, "there is no source; add a [sources.NAME] section with a url");
    }
    faults_.throw_if_any();
    return settings;
  }

 private:
  toml::table parse(std::string_view text) {
    check_key_depth(text, faults_);
    faults_.throw_if_any();
    toml::table document;
    try {
      document = toml::parse(text);
    } catch (const toml::parse_error& error) {
      const toml::source_position place = error.source().begin;
      faults_.add(place.line, "not valid TOML at column " + std::to_string(place.column) + ": " +
                                  without_file_text(error.description()));
    }
    faults_.throw_if_any();
    return document;
  }

  /// The table `name` in `parent`, if there is one. Any other value of that name is a fault.
  const toml::table* section(const toml::table& parent, const std::string& prefix, std::string_view name) {
    const auto found = parent.find(name);
    if (found == parent.end()) return nullptr;
    if (!found->second.is_table()) {
      faults_.add(line_of(found->first),
                  prefix + std::string(name) + ": expected a section, as in [server] or [sources.NAME]");
    }
    return found->second.as_table();
  }

  std::vector<SourceSettings> read_sources(const toml::table& sources) {
    std::map<toml::source_position, const toml::key*> in_file_order;
    for (const auto& [name, node] : sources) in_file_order.emplace(name.source().begin, &name);

    std::vector<SourceSettings> result;
    for (const auto& entry : in_file_order) {
      const toml::key& name = *entry.second;
      const toml::table* table = section(sources, "sources.", name);
      if (table == nullptr) continue;
      const std::string key = "sources." + std::string(name.str());
      SourceSettings& source = result.emplace_back();
      source.base_dir = folder_;
      faults_.check(line_of(name), key, [&] { source.name = parse_name(name); });
      if (!table->contains("url")) faults_.add(line_of(name), key + ": url is missing");
      read_section(*table, key + ".", source_keys(), source);
    }
    return result;
  }

  template <class Section>
  void read_section(const toml::table& table, const std::string& prefix,
                    std::span<const TomlKey<Section>> keys, Section& settings) {
    std::vector<std::string> names;
    for (const TomlKey<Section>& key : keys) {
      names.emplace_back(key.name);
      if (const auto found = table.find(key.name); found != table.end()) {
        const TomlValue value(found->second, environment_, folder_);
        faults_.check(line_of(found->first), prefix + names.back(), [&] { key.set(settings, value); });
      }
    }
    refuse_unknown_keys(table, prefix, names);
  }

  void refuse_unknown_keys(const toml::table& table, const std::string& prefix,
                           const std::vector<std::string>& known) {
    for (const auto& [name, node] : table) {
      if (std::find(known.begin(), known.end(), name.str()) != known.end()) continue;
      const std::string key = prefix + std::string(name.str());
      std::string message = key;
      if (is_unavailable(key)) {
        message += ": this version of Sluice does not have this setting, and to ignore it would be unsafe";
      } else if (const std::vector<std::string> close = close_names(name, known); !close.empty()) {
        message += ": unknown key; did you mean " + close.front() + "?";
      } else {
        message += ": unknown key; the keys here are " + join(known);
      }
      faults_.add(line_of(name), message);
    }
  }

  std::filesystem::path folder_;
  Environment environment_;
  Faults faults_;
};

}  // namespace

Settings parse_toml(std::string_view text, const std::filesystem::path& file) {
  return TomlFile(file).read(text);
}

}  // namespace sluice::config
