#include "catalog/survey.hpp"

#include <algorithm>
#include <exception>
#include <map>

#include "base/text.hpp"
#include "catalog/catalog.hpp"

namespace sluice::catalog {
namespace {

using Entries = std::vector<std::shared_ptr<const Survey::Entry>>;

/// A survey that takes longer is renewed while nobody waits.
constexpr Duration quick = std::chrono::milliseconds(100);

/// Renewals keep one connection busy for at most a fifth of the time.
Duration rest_after(Duration cost) {
  return std::max(recent, 4 * cost);
}

std::pair<std::string_view, std::string_view> place_of(const std::shared_ptr<const Survey::Entry>& entry) {
  return {entry->table.schema, entry->table.name};
}

/// A part at a time, so that the columns of all tables are never in memory in full.
void read_entries(source::Lease& lease, std::span<const Table> wanted, Entries& entries) {
  constexpr std::size_t at_once = 500;
  for (std::size_t first = 0; first < wanted.size(); first += at_once) {
    const auto tables = described(lease, wanted.subspan(first, std::min(at_once, wanted.size() - first)));
    auto columns = columns_of(lease, tables);
    auto keys = keys_of(lease, tables);
    for (std::size_t i = 0; i < tables.size(); ++i) {
      std::erase_if(keys[i], [](const Key& key) { return key.kind != Key::Kind::foreign; });
      Survey::Entry entry{tables[i], {}, std::move(keys[i]), Words(tables[i])};
      for (Column& column : columns[i]) {
        if (column.internal) continue;
        entry.words.add(column.name, column.remarks);
        entry.columns.emplace_back(std::move(column.name), std::move(column.remarks));
      }
      entries.push_back(std::make_shared<const Survey::Entry>(std::move(entry)));
    }
  }
}

std::shared_ptr<const Survey> linked(const source::Session& session, Entries entries) {
  const auto survey = std::make_shared<Survey>();
  std::ranges::sort(entries, {}, place_of);
  survey->entries = std::move(entries);
  survey->links.resize(survey->entries.size());

  const auto identity = [&](const std::string& schema, const std::string& name) {
    const std::string both = schema + '\0' + name;
    return session.has(SLUICE_NAMES_IGNORE_CASE) ? to_lower(both) : both;
  };
  std::map<std::string, std::size_t> indexes;
  for (const auto& entry : survey->entries)
    indexes.emplace(identity(entry->table.schema, entry->table.name), &entry - survey->entries.data());
  for (std::size_t from = 0; from < survey->entries.size(); ++from) {
    for (const Key& key : survey->entries[from]->foreign_keys) {
      const auto target = indexes.find(identity(key.target_schema, key.target_table));
      if (target == indexes.end() || target->second == from) continue;
      for (const std::size_t end : {from, target->second})
        survey->links[end].push_back({from, target->second, &key});
    }
  }
  return survey;
}

/// What `survey` knows of the listed tables is kept. If this fails, it has gained what was read until then.
void bring_up_to(source::Lease& lease, std::span<const Table> listing,
                 std::shared_ptr<const Survey>& survey) {
  Entries entries;
  std::vector<Table> unknown;
  for (const Table& table : listing) {
    if (!is_surveyed(lease.session(), table)) continue;
    if (const std::size_t at = survey->find(table.schema, table.name); at < survey->entries.size()) {
      entries.push_back(survey->entries[at]);
    } else {
      unknown.push_back(table);
    }
  }
  if (unknown.empty() && entries.size() == survey->entries.size()) return;
  std::exception_ptr failure;
  try {
    read_entries(lease, unknown, entries);
  } catch (const Error&) {
    failure = std::current_exception();
  }
  survey = linked(lease.session(), std::move(entries));
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

std::string searchable(std::string_view text) {
  std::string plain = to_lower(text);
  std::erase(plain, '_');
  return plain;
}

Words::Words(const Table& table) : name(searchable(table.name)), comments(searchable(table.description)) {}

void Words::add(std::string_view column, std::string_view remarks) {
  columns.append(searchable(column)).push_back('\n');
  if (!remarks.empty()) comments.append("\n").append(searchable(remarks));
}

bool is_surveyed(const source::Session& session, const Table& table) {
  return session.has(SLUICE_HAS_CATALOGS) || session.schema.empty() || table.reached_by_bare_name;
}

std::size_t Survey::find(std::string_view schema, std::string_view name) const {
  const auto found = std::ranges::lower_bound(entries, std::pair(schema, name), {}, place_of);
  if (found == entries.end() || place_of(*found) != std::pair(schema, name)) return entries.size();
  return static_cast<std::size_t>(found - entries.begin());
}

std::shared_ptr<const Survey> Surveys::of(source::Lease& lease,
                                          std::shared_ptr<const std::vector<Table>> listing) {
  std::unique_lock lock(mutex_);
  const Kept before = kept_;
  lock.unlock();
  const source::Time began = source::Clock::now();
  const bool anew = !before.survey || (before.cost < quick && began >= before.due);
  if (!anew && listing == before.listing) return before.survey;

  Kept after = before;
  if (anew) after.survey = std::make_shared<const Survey>();
  const auto keep = [&](std::shared_ptr<const std::vector<Table>> compared_with) {
    after.listing = std::move(compared_with);
    if (anew) after.note_cost_since(began);
    lock.lock();
    if (kept_.survey == before.survey)
      kept_ = anew ? after : Kept{after.survey, after.listing, kept_.cost, kept_.due};
  };
  try {
    bring_up_to(lease, *listing, after.survey);
  } catch (const Error&) {
    keep(nullptr);  // A survey that outlasts the source's timeout is finished by later calls.
    throw;
  }
  keep(std::move(listing));
  return after.survey;
}

void Surveys::Kept::note_cost_since(source::Time began) {
  cost = std::chrono::duration_cast<Duration>(source::Clock::now() - began);
  due = began + cost + rest_after(cost);
}

bool Surveys::claim_renewal() {
  const source::Time now = source::Clock::now();
  const std::lock_guard lock(mutex_);
  if (kept_.cost < quick || now < kept_.due) return false;
  kept_.due = now + kept_.cost + rest_after(kept_.cost);  // It stands if the renewal fails.
  return true;
}

void Surveys::renew(source::Lease& lease) {
  const source::Time began = source::Clock::now();
  Kept renewed;
  renewed.survey = std::make_shared<const Survey>();
  bring_up_to(lease, list_names(lease), renewed.survey);
  renewed.note_cost_since(began);
  const std::lock_guard lock(mutex_);
  std::swap(kept_, renewed);
}

void Surveys::outdate() {
  const std::lock_guard lock(mutex_);
  kept_.due = {};
}

}  // namespace sluice::catalog
