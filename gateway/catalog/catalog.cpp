#include "catalog/catalog.hpp"

#include <algorithm>
#include <set>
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

constexpr std::size_t longest_key_remembered = 512;

/// Sorts what `ask` finds for the chosen names under those names.
template <typename Thing>
std::vector<std::vector<Thing>> grouped(source::Lease& lease, std::span<const std::string_view> names,
                                        std::span<const std::size_t> chosen,
                                        std::vector<Thing> (*ask)(source::Lease&,
                                                                  std::span<const std::string>)) {
  const bool any_case = lease.session().has(SLUICE_NAMES_IGNORE_CASE);
  const auto key_of = [&](std::string_view name) { return any_case ? to_lower(name) : std::string(name); };
  std::map<std::string, std::vector<Thing>> found;
  std::vector<std::string> asked;
  for (const std::size_t i : chosen) {
    if (found.try_emplace(key_of(names[i])).second) asked.emplace_back(names[i]);
  }
  for (Thing& thing : ask(lease, asked)) found[key_of(thing.name)].push_back(std::move(thing));
  std::vector<std::vector<Thing>> groups;
  for (const std::size_t i : chosen) groups.push_back(found[key_of(names[i])]);
  return groups;
}

}  // namespace

template <typename Thing>
std::vector<std::shared_ptr<const Thing>> Catalog::recall(Memory<Thing>& memory,
                                                          std::span<const std::string_view> keys,
                                                          Duration age, const auto& ask) {
  const source::Time now = source::Clock::now();
  std::vector<std::shared_ptr<const Thing>> answers(keys.size());
  std::map<std::string_view, std::size_t> first_of;
  std::vector<std::size_t> unknown;
  std::unique_lock lock(mutex_);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto found = memory.find(keys[i]);
    if (age > fresh && found != memory.end() && now - found->second.asked < age) {
      answers[i] = found->second.thing;
    } else if (first_of.emplace(keys[i], i).second) {
      unknown.push_back(i);
    }
  }
  lock.unlock();
  if (unknown.empty()) return answers;

  std::vector<Thing> things = ask(unknown);
  for (std::size_t i = 0; i < unknown.size(); ++i)
    answers[unknown[i]] = std::make_shared<const Thing>(std::move(things[i]));
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (!answers[i]) answers[i] = answers[first_of[keys[i]]];
  }

  lock.lock();
  if (now <= forgotten_) return answers;
  if (memory.size() > most_names_remembered) memory.clear();
  for (const std::size_t i : unknown) {
    if (keys[i].size() > longest_key_remembered) continue;
    if (Answer<Thing>& kept = memory[std::string(keys[i])]; kept.asked < now) kept = {answers[i], now};
  }
  return answers;
}

template <typename Thing>
std::vector<std::shared_ptr<const Thing>> Catalog::recall_about(Memory<Thing>& memory,
                                                                std::span<const Table> tables, Duration age,
                                                                const auto& ask) {
  // The kind is part of the key, so that a view that replaces a table is never taken for it.
  std::vector<std::string> keys;
  for (const Table& table : tables) keys.push_back(table.schema + '\0' + table.name + '\0' + table.kind);
  const std::vector<std::string_view> views(keys.begin(), keys.end());
  return recall(memory, views, age, [&](std::span<const std::size_t> chosen) {
    std::vector<Table> asked;
    for (const std::size_t i : chosen) asked.push_back(tables[i]);
    return ask(asked);
  });
}

std::shared_ptr<const std::vector<Table>> Catalog::listing(source::Lease& lease, Duration age) {
  const source::Time now = source::Clock::now();
  std::unique_lock lock(mutex_);
  if (listing_.asked > forgotten_ && now - listing_.asked < age && age > fresh) return listing_.thing;
  lock.unlock();

  auto tables = std::make_shared<const std::vector<Table>>(list_tables(lease));
  notice(*tables);
  lock.lock();
  if (now < listing_.asked) return tables;
  const auto before = std::exchange(listing_, {tables, now}).thing;
  lock.unlock();
  if (before && !same_tables(*before, *tables)) on_change_();
  return tables;
}

std::shared_ptr<const std::vector<Table>> Catalog::names(source::Lease& lease, Duration age) {
  constexpr std::string_view all;
  return recall(names_, {&all, 1}, age, [&](std::span<const std::size_t>) {
    std::vector<std::vector<Table>> answer(1);
    notice(answer[0] = list_names(lease));
    return answer;
  })[0];
}

std::vector<Namesakes<Table>> Catalog::tables(source::Lease& lease, std::span<const std::string_view> names,
                                              Duration age) {
  return recall(tables_, names, age, [&](std::span<const std::size_t> chosen) {
    auto groups = grouped(lease, names, chosen, tables_named);
    for (const std::vector<Table>& group : groups) notice(group);
    return groups;
  });
}

std::vector<Namesakes<Function>> Catalog::functions(source::Lease& lease,
                                                    std::span<const std::string_view> names, Duration age) {
  return recall(functions_, names, age, [&](std::span<const std::size_t> chosen) {
    return grouped(lease, names, chosen, functions_named);
  });
}

std::vector<Table> Catalog::find(source::Lease& lease, std::string_view name, Duration age) {
  const source::Time now = source::Clock::now();
  const std::string lower = to_lower(name);
  std::unique_lock lock(mutex_);
  const auto miss = missing_.find(lower);
  if (miss != missing_.end() && miss->second.name == name && now - miss->second.asked < missing_age)
    return {};
  lock.unlock();

  // The listing tells how the name is spelled, but lacks system tables and partitions.
  const auto as_spelled = [&](Duration age_of_listing, Duration age_of_tables) {
    const auto listed = names(lease, age_of_listing);
    std::set<std::string_view> spellings{lower};
    if (!lease.session().has(SLUICE_NAMES_IGNORE_CASE)) {
      spellings.insert(name);
      for (const Table& table : *listed) {
        if (equal_ignoring_case(table.name, name)) spellings.insert(table.name);
      }
    }
    std::vector<Table> found;
    for (const auto& group : tables(lease, std::vector(spellings.begin(), spellings.end()), age_of_tables))
      found.insert(found.end(), group->begin(), group->end());
    return found;
  };
  std::vector<Table> found = as_spelled(missing_age, age);
  if (found.empty()) found = as_spelled(fresh, fresh);

  lock.lock();
  if (missing_.size() > most_names_remembered) missing_.clear();
  if (found.empty() && now > forgotten_ && name.size() <= longest_key_remembered)
    missing_[lower] = {std::string(name), now};
  return found;
}

void Catalog::notice(std::span<const Table> tables) {
  const std::lock_guard lock(mutex_);
  if (missing_.empty()) return;
  for (const Table& table : tables) missing_.erase(to_lower(table.name));
}

std::vector<std::shared_ptr<const std::vector<Column>>> Catalog::columns(source::Lease& lease,
                                                                         std::span<const Table> tables,
                                                                         Duration age) {
  return recall_about(columns_, tables, age,
                      [&](std::span<const Table> some) { return columns_of(lease, some); });
}

std::vector<std::shared_ptr<const Origins>> Catalog::origins(source::Lease& lease,
                                                             std::span<const Table> tables, Duration age) {
  return recall_about(origins_, tables, age,
                      [&](std::span<const Table> some) { return origins_of(lease, some); });
}

std::vector<Shape> Catalog::shapes(source::Lease& lease, std::span<const Table> tables, Duration age,
                                   Detail detail) {
  std::vector<Shape> shapes(tables.size());
  if (detail == Detail::columns) {
    const auto lists = columns(lease, tables, age);
    for (std::size_t i = 0; i < tables.size(); ++i) shapes[i].columns = *lists[i];
  } else {
    const auto known =
        recall_about(detail == Detail::effects ? effects_ : structures_, tables, age,
                     [&](std::span<const Table> some) { return shapes_of(lease, some, detail); });
    for (std::size_t i = 0; i < tables.size(); ++i) shapes[i] = *known[i];
  }
  for (std::size_t i = 0; i < tables.size(); ++i) shapes[i].table = tables[i];
  return shapes;
}

void Catalog::forget() {
  surveys_.outdate();
  const std::lock_guard lock(mutex_);
  forgotten_ = source::Clock::now();
  const auto clear = [](auto&... memories) { (memories.clear(), ...); };
  clear(names_, tables_, functions_, columns_, origins_, structures_, effects_, missing_);
}

}  // namespace sluice::catalog
