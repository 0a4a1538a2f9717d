#include "config/toml_file.hpp"

#include "config/faults.hpp"
#include "config/text_file.hpp"
#include "config/toml_keys.hpp"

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

toml::table parse_document(std::string_view text, Faults& faults) {
  check_key_depth(text, faults);
  faults.throw_if_any();
  toml::table document;
  try {
    document = toml::parse(text);
  } catch (const toml::parse_error& error) {
    const toml::source_position place = error.source().begin;
    faults.add(place.line, "not valid TOML at column " + std::to_string(place.column) + ": " +
                               without_file_text(error.description()));
  }
  faults.throw_if_any();
  return document;
}

}  // namespace

Settings parse_toml(std::string_view text, const std::filesystem::path& path) {
  const std::filesystem::path folder = folder_of(path);
  TomlSection::File file = {path, folder, Environment(folder / ".env"), Faults(path)};
  const toml::table table = parse_document(text, file.faults);
  const TomlSection document(file, table);
  document.allow_only(
      {"server", "sources", "users", "roles", "oauth", "tools", "audit", "approval", "export", "workspace"});

  Settings settings;
  for (const auto read : {read_server, read_sources, read_people, read_tools}) read(document, settings);
  file.faults.throw_if_any();
  return settings;
}

}  // namespace sluice::config
