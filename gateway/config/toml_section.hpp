#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/faults.hpp"
#include "config/toml_value.hpp"

namespace sluice::config {

template <class Target>
struct TomlKey {
  std::string_view name;
  void (*set)(Target&, const TomlValue&);
  bool required = false;
};

/// A table of a TOML file. What is wrong in it is added to the file's faults, with its line and full key.
class TomlSection {
 public:
  struct File {
    std::filesystem::path path, folder;
    Environment environment;
    Faults faults;
  };

  TomlSection(File& file, const toml::table& document) : file_(file), table_(document) {}

  /// The last part of its key.
  const std::string& name() const { return name_; }
  const std::filesystem::path& folder() const { return file_.folder; }

  /// "file:line".
  std::string place() const;

  /// Reads the keys in their order. Any other that is not among `sections` is a fault.
  template <class Target, std::size_t count>
  void read(const TomlKey<Target> (&keys)[count], Target& target,
            std::vector<std::string> sections = {}) const {
    for (const TomlKey<Target>& key : keys) {
      sections.emplace_back(key.name);
      if (key.required && !has(key.name)) fault(sections.back() + " is missing");
      read(key.name, [&](const TomlValue& value) { key.set(target, value); });
    }
    allow_only(sections);
  }

  /// `take` may throw BadSettings. It is not called if the key is absent.
  void read(std::string_view key, const std::function<void(const TomlValue&)>& take) const;

  /// For a table whose keys are the user's own.
  void read_all(const std::function<void(const std::string&, const TomlValue&)>& take) const;

  void allow_only(const std::vector<std::string>& keys) const;
  bool has(std::string_view key) const { return table_.contains(key); }

  /// Visits the section of that name, if there is one. A BadSettings from `visit` is a fault of the section.
  void enter(std::string_view key, const std::function<void(const TomlSection&)>& visit) const;

  /// The same for each section under that key, as `[key.NAME]`, in the file's order.
  void enter_each(std::string_view key, const std::function<void(const TomlSection&)>& visit) const;

  void fault(std::string_view message) const;

 private:
  TomlSection(const TomlSection& parent, const toml::key& key, const toml::table& table);

  std::string full_key(std::string_view key) const;

  File& file_;
  const toml::table& table_;
  std::string name_, key_;
  std::size_t line_ = Faults::whole_file;
};

/// "there is no KIND ...", with the nearest of `known`.
std::string no_such(std::string_view kind, std::string_view name, std::span<const std::string> known);

/// Throws BadSettings unless one of `things` has that name.
template <class Thing>
void require_named(std::string_view kind, const std::string& name, const std::vector<Thing>& things) {
  std::vector<std::string> names;
  for (const Thing& thing : things) {
    if (thing.name == name) return;
    names.push_back(thing.name);
  }
  throw BadSettings(no_such(kind, name, names));
}

}  // namespace sluice::config
