#include "config/toml_section.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"

namespace sluice::config {
namespace {

std::size_t line_of(const toml::key& key) {
  return key.source().begin.line;
}

}  // namespace

TomlSection::TomlSection(const TomlSection& parent, const toml::key& key, const toml::table& table)
    : file_(parent.file_), table_(table), name_(key.str()), key_(parent.full_key(key)), line_(line_of(key)) {}

std::string TomlSection::full_key(std::string_view key) const {
  return (key_.empty() ? "" : key_ + '.').append(key);
}

std::string TomlSection::place() const {
  return file_.path.string() + ':' + std::to_string(line_);
}

void TomlSection::fault(std::string_view message) const {
  file_.faults.add(line_, (key_.empty() ? "" : key_ + ": ").append(message));
}

void TomlSection::read(std::string_view key, const std::function<void(const TomlValue&)>& take) const {
  const auto found = table_.find(key);
  if (found == table_.end()) return;
  file_.faults.check(line_of(found->first), full_key(key),
                     [&] { take(TomlValue(found->second, file_.environment, file_.folder)); });
}

void TomlSection::read_all(const std::function<void(const std::string&, const TomlValue&)>& take) const {
  for (const auto& entry : table_)
    read(entry.first, [&](const TomlValue& value) { take(std::string(entry.first.str()), value); });
}

void TomlSection::allow_only(const std::vector<std::string>& keys) const {
  for (const auto& [key, node] : table_) {
    if (std::ranges::count(keys, key.str()) > 0) continue;
    const std::vector<std::string> close = close_names(key, keys);
    file_.faults.add(line_of(key), full_key(key) + ": unknown key; " +
                                       (close.empty() ? "the keys here are " + join(keys)
                                                      : "did you mean " + close[0] + '?'));
  }
}

void TomlSection::enter(std::string_view key, const std::function<void(const TomlSection&)>& visit) const {
  const auto found = table_.find(key);
  if (found == table_.end()) return;
  file_.faults.check(line_of(found->first), full_key(key), [&] {
    const toml::table* table = found->second.as_table();
    if (!table) throw BadSettings("expected a section, as in [server] or [sources.NAME]");
    visit(TomlSection(*this, found->first, *table));
  });
}

void TomlSection::enter_each(std::string_view key,
                             const std::function<void(const TomlSection&)>& visit) const {
  enter(key, [&](const TomlSection& group) {
    std::multimap<toml::source_position, std::string_view> in_file_order;
    for (const auto& [name, node] : group.table_) in_file_order.emplace(name.source().begin, name.str());
    for (const auto& entry : in_file_order) group.enter(entry.second, visit);
  });
}

std::string no_such(std::string_view kind, std::string_view name, std::span<const std::string> known) {
  const std::vector<std::string> close = close_names(name, known);
  const std::string start = "there is no such " + std::string(kind);
  if (!close.empty()) return start + "; did you mean " + close[0] + '?';
  return known.empty() ? start : start + "; there are " + join(known);
}

}  // namespace sluice::config
