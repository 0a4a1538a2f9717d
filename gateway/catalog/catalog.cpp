#include "catalog/catalog.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace sluice::catalog {
namespace {

/// The names are the callers', so there is no end to them.
constexpr std::size_t most_names_remembered = 20'000;

bool same_tables(const std::vector<Table>& before, const std::vector<Table>& after) {
  return std::ranges::equal(
      before, after, [](const Table& a, const Table& b) { return a.name == b.name && a.schema == b.schema; });
}

}  // namespace

std::shared_ptr<const std::vector<Table>> Catalog::listing(source::Lease& lease, Duration age) {
  const source::Time now = source::Clock::now();
  std::unique_lock lock(mutex_);
  if (listing_.things && now - listing_.asked < age && age > fresh) return listing_.things;
  lock.unlock();

  auto tables = std::make_shared<const std::vector<Table>>(list_tables(lease));
  lock.lock();
  if (now < listing_.asked) return tables;
  const auto before = std::exchange(listing_, {tables, now}).things;
  lock.unlock();
  if (before && !same_tables(*before, *tables)) on_change_();
  return tables;
}

template <typename Thing>
std::vector<Namesakes<Thing>> Catalog::recall(Memory<Thing>& memory, source::Lease& lease,
                                              std::span<const std::string_view> names, Duration age,
                                              auto ask) {
  const source::Time now = source::Clock::now();
  std::vector<Namesakes<Thing>> answers(names.size());
  std::vector<std::string> unknown;
  std::unique_lock lock(mutex_);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto found = memory.find(names[i]);
    if (age > fresh && found != memory.end() && now - found->second.asked < age) {
      answers[i] = found->second.things;
    } else {
      unknown.emplace_back(names[i]);
    }
  }
  lock.unlock();
  if (unknown.empty()) return answers;

  std::ranges::sort(unknown);
  unknown.erase(std::unique(unknown.begin(), unknown.end()), unknown.end());
  const bool any_case = lease.session().has(SLUICE_NAMES_IGNORE_CASE);
  const auto key_of = [&](std::string_view name) { return any_case ? to_lower(name) : std::string(name); };
  std::map<std::string, std::shared_ptr<std::vector<Thing>>> found;
  for (const std::string& name : unknown) found[key_of(name)] = std::make_shared<std::vector<Thing>>();
  for (Thing& thing : ask(lease, unknown)) {
    if (const auto group = found.find(key_of(thing.name)); group != found.end())
      group->second->push_back(std::move(thing));
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!answers[i]) answers[i] = found[key_of(names[i])];
  }

  lock.lock();
  if (memory.size() > most_names_remembered) memory.clear();
  for (const std::string& name : unknown) {
    if (name.size() <= 256) memory[name] = {found[key_of(name)], now};
  }
  return answers;
}

std::vector<Namesakes<Table>> Catalog::tables(source::Lease& lease, std::span<const std::string_view> names,
                                              Duration age) {
  return recall(tables_, lease, names, age, tables_named);
}

std::vector<Namesakes<Function>> Catalog::functions(source::Lease& lease,
                                                    std::span<const std::string_view> names, Duration age) {
  return recall(functions_, lease, names, age, functions_named);
}

}  // namespace sluice::catalog
