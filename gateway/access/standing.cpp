#include "access/standing.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "access/columns.hpp"
#include "access/functions.hpp"
#include "access/names.hpp"
#include "access/parameters.hpp"
#include "access/patterns.hpp"
#include "access/side_doors.hpp"
#include "access/sights.hpp"
#include "access/state.hpp"
#include "base/state_tables.hpp"
#include "sql/grammar.hpp"
#include "sql/guard.hpp"
#include "sql/system.hpp"

namespace sluice::access {
namespace {

using catalog::Origins;
using catalog::Table;

/// Of views on views. A circle of them, which SQLite and MySQL can be left with, counts as deeper.
constexpr std::size_t deepest_view = 32;
constexpr std::size_t most_standings_a_schema = 100'000;

/// What holds for all that a view, or a virtual table, shows.
struct Shown {
  bool open = true;
  bool writable = true;
  bool plain = true;
  bool reaches_state = false;

  void add(const Standing& standing) {
    open &= standing.readable;
    writable &= standing.writable;
    plain &= standing.plain;
    reaches_state |= standing.reaches_state;
  }
};

/// By partition or inheritance, through all generations.
struct Kin {
  std::vector<Table> ancestors, descendants;
};

/// Works out standings from what the catalog says now, and asks it nothing twice.
class Survey {
 public:
  explicit Survey(const View& view) : view_(view), syntax_(syntax_of(view.session())) {}

  std::vector<SharedStanding> of(std::span<const Table> given, Wanted wanted) {
    const std::vector<Table> tables = completed({given.begin(), given.end()});
    // One question of each kind serves them all.
    const auto origins = view_.catalog.origins(view_.lease, tables, current().age);
    // The views of a listing mostly read its tables.
    const bool has_views =
        std::ranges::count_if(origins, [](const auto& each) { return !each->sql.empty(); }) > 1;
    if (has_views) {
      std::vector<std::string_view> names;
      names.reserve(tables.size());
      for (const Table& table : tables) names.push_back(table.name);
      view_.catalog.tables(view_.lease, names, current().age);
    }
    const bool all_columns = wanted == Wanted::columns || (has_views && view_.policy.has_column_rules());
    std::vector<Table> with_columns;
    std::ranges::copy_if(tables, std::back_inserter(with_columns),
                         [&](const Table& table) { return all_columns || has_rule(table); });
    view_.catalog.columns(view_.lease, with_columns, current().age);

    std::vector<SharedStanding> standings;
    for (std::size_t i = 0; i < tables.size(); ++i) standings.push_back(of(tables[i], *origins[i], wanted));
    return standings;
  }

 private:
  const View& current() {
    view_.age = std::chrono::ceil<source::Duration>(source::Clock::now() - start_);
    return view_;
  }

  bool has_rule(const Table& table) const {
    Rules rules;
    for (const config::Grant& grant : view_.policy.grants()) rules.add(view_.session(), grant, table);
    return !rules.empty();
  }

  /// With the catalog's word on those of which only the name is known.
  std::vector<Table> completed(std::vector<Table> tables) {
    std::vector<Table*> bare;
    std::vector<std::string_view> names;
    for (Table& table : tables) {
      if (!table.kind.empty() || table.reached_by_bare_name) continue;
      bare.push_back(&table);
      names.push_back(table.name);
    }
    const auto namesakes = view_.catalog.tables(view_.lease, names, current().age);
    for (std::size_t i = 0; i < bare.size(); ++i) {
      const sql::TableRef reference{{}, bare[i]->schema, bare[i]->name, {}};
      if (const Table* known = resolve(view_.session(), reference, *namesakes[i])) *bare[i] = *known;
    }
    return tables;
  }

  std::vector<Table> tables_of(std::span<const Origins::Relative> relatives) {
    std::vector<Table> tables;
    for (const Origins::Relative& relative : relatives)
      tables.push_back({relative.schema, relative.table, {}, {}, {}});
    return completed(std::move(tables));
  }

  std::vector<Table> line_of(const Origins& origins, std::vector<Origins::Relative> Origins::*direction) {
    std::vector<Table> line;
    std::set<std::pair<std::string, std::string>> seen;
    for (std::vector<Origins::Relative> next = origins.*direction; !next.empty();) {
      const std::vector<Table> generation = tables_of(std::exchange(next, {}));
      line.insert(line.end(), generation.begin(), generation.end());
      for (const auto& further : view_.catalog.origins(view_.lease, generation, current().age)) {
        std::ranges::copy_if((*further).*direction, std::back_inserter(next),
                             [&](const Origins::Relative& relative) {
                               return seen.emplace(relative.schema, relative.table).second;
                             });
      }
    }
    return line;
  }

  SharedStanding of(const Table& table, const Origins& origins, Wanted wanted) {
    Standings& memory = view_.policy.standings();
    SharedStanding known = memory.find(table, start_);
    if (known && (wanted == Wanted::rights || !known->readable || known->sights.columns)) return known;

    const auto is_this = [&](const Table* other) {
      return other->schema == table.schema && other->name == table.name;
    };
    if (path_.size() == deepest_view || std::ranges::any_of(path_, is_this))
      return std::make_shared<const Standing>();
    path_.push_back(&table);
    const Shown shown = shown_by(origins);
    path_.pop_back();

    known = std::make_shared<const Standing>(judge(table, origins, shown, wanted));
    memory.keep(table, known, start_);
    return known;
  }

  Standing judge(const Table& table, const Origins& origins, const Shown& shown, Wanted wanted) {
    Standing standing;
    standing.reaches_state = is_state_table(table.name) || shown.reaches_state ||
                             (sql::shows_others_values(table.schema, table.name) && holds_state(current()));
    if (standing.reaches_state) return standing;

    const Kin kin{line_of(origins, &Origins::parents), line_of(origins, &Origins::children)};
    const bool system = sql::is_system_table(syntax_, table.schema, table.name);
    Coverage coverage(current());
    const auto covers_all = [&](std::span<const config::TablePattern> patterns,
                                std::span<const Table> tables) {
      return std::ranges::all_of(tables,
                                 [&](const Table& t) { return coverage.of(patterns, t) != Cover::none; });
    };
    // A name is its owner's word. A wildcard takes in a table only if that shows no more than is granted
    // anyway.
    const auto grants = [&](std::span<const config::TablePattern> patterns, bool shows_no_more) {
      const Cover cover = coverage.of(patterns, table);
      if (cover != Cover::by_wildcard) return cover == Cover::by_name;
      const bool partitioned = table.kind.find("partition") != std::string::npos;
      return shows_no_more && covers_all(patterns, kin.ancestors) &&
             (partitioned || covers_all(patterns, kin.descendants));
    };

    std::vector<Rules> rules;
    for (const config::Grant& grant : view_.policy.grants()) {
      if (!grants(grant.tables, !view_.policy.is_restricted() || (shown.open && !system))) continue;
      standing.writable |= grants(grant.write_tables, shown.writable || view_.policy.may_write_everything());
      rules.emplace_back().add(view_.session(), grant, table);
      for (const Table& relative : kin.ancestors) rules.back().add(view_.session(), grant, relative);
      for (const Table& relative : kin.descendants) rules.back().add(view_.session(), grant, relative);
    }
    standing.readable = !rules.empty();
    standing.ruled = standing.readable && std::ranges::none_of(rules, &Rules::empty);
    if (standing.ruled || (standing.readable && wanted == Wanted::columns)) {
      standing.sights =
          sights_under(rules, view_.catalog.columns(view_.lease, {&table, 1}, current().age)[0]);
      // Where the driver cannot list the columns, nothing tells what a rule covers.
      if (standing.ruled && standing.sights.of_columns.empty()) return {};
      guard_key_aliases(table, standing.sights);
    }
    const auto grants_descendants = [&](const config::Grant& grant) {
      return covers_all(grant.tables, kin.descendants);
    };
    standing.plain = standing.readable && shown.plain && !standing.sights.restricts() &&
                     covers_all(view_.settings.tables, {&table, 1}) &&
                     covers_all(view_.settings.tables, kin.descendants) &&
                     std::ranges::any_of(view_.policy.grants(), grants_descendants);
    return standing;
  }

  /// rowid and its like may be other names for a key.
  void guard_key_aliases(const Table& table, Sights& sights) {
    if (!sights.restricts() || !sql::has_key_alias(syntax_)) return;
    const std::vector<catalog::Key> keys = catalog::keys_of(view_.lease, {&table, 1})[0];
    const bool has_primary = std::ranges::count(keys, catalog::Key::Kind::primary, &catalog::Key::kind) > 0;
    const auto is_restricted_key = [&](const catalog::Key& key) {
      return key.kind == (has_primary ? catalog::Key::Kind::primary : catalog::Key::Kind::unique) &&
             std::ranges::any_of(key.columns,
                                 [&](const std::string& name) { return sights.of(name) != Sight::open; });
    };
    // A virtual table, such as an R-tree, has its key in its first column without saying so.
    if (std::ranges::any_of(keys, is_restricted_key) || (keys.empty() && sights.of_columns[0] != Sight::open))
      sights.guarded.insert(sights.guarded.end(), {"rowid", "_rowid", "_rowid_", "oid"});
  }

  Shown shown_by(const Origins& origins) {
    Shown shown;
    if (origins.opaque) shown = {.open = false, .writable = false, .plain = false};
    // The conditions of row security show in a plan, and may name anything.
    if (origins.filtered) shown.plain = false;
    if (!origins.reads.empty()) {
      const std::vector<SharedStanding> standings = of(tables_of(origins.reads), Wanted::rights);
      for (std::size_t i = 0; i < standings.size(); ++i) {
        const Sights& sights = standings[i]->sights;
        const std::vector<std::string>& read = origins.reads[i].columns;
        shown.add(*standings[i]);
        shown.open &= read.empty() ? !sights.restricts() || !origins.sql.empty()
                                   : std::ranges::all_of(read, [&](const std::string& name) {
                                       return sights.of(name) == Sight::open;
                                     });
      }
    }
    if (origins.sql.empty()) return shown;
    try {
      add_query(origins.sql, shown);
    } catch (const source::DatabaseError&) {
      throw;
    } catch (const Error&) {
      shown.open = shown.writable = shown.plain = false;
    }
    shown.reaches_state |= mentions_state(origins.sql);
    return shown;
  }

  /// Judges a view's query as if the caller had sent it. Throws Error if that would be refused.
  void add_query(std::string_view text, Shown& shown) {
    const sql::Statement query = sql::parse(text, syntax_);
    shown.reaches_state |= calls_on_others_values(query) && holds_state(current());

    std::vector<Table> tables;
    const auto resolved = resolve_tables(current(), query);
    for (const std::optional<Table>& table : resolved) {
      if (table) tables.push_back(*table);
    }
    const bool has_rules = view_.policy.has_column_rules();
    const std::vector<SharedStanding> standings = of(tables, has_rules ? Wanted::columns : Wanted::rights);
    for (const SharedStanding& standing : standings) shown.add(*standing);
    if (tables.size() < resolved.size()) shown.open = shown.writable = shown.plain = false;
    if (!view_.policy.is_restricted() || !shown.open) return;

    sql::guard_read(query);
    check_side_doors(current(), query);
    check_functions(current(), query);
    if (has_rules) shown.open = check_columns(view_.session(), query, standings, true).empty();
  }

  View view_;
  const sql::Syntax syntax_;
  const source::Time start_ = source::Clock::now();
  std::vector<const Table*> path_;
};

}  // namespace

SharedStanding Standings::find(const Table& table, source::Time since) {
  const std::scoped_lock lock(mutex_);
  const auto schema = by_schema_.find(table.schema);
  if (schema == by_schema_.end()) return nullptr;
  const auto kept = schema->second.find(table.name);
  return kept != schema->second.end() && kept->second.asked >= since ? kept->second.standing : nullptr;
}

void Standings::keep(const Table& table, SharedStanding standing, source::Time asked) {
  const std::scoped_lock lock(mutex_);
  ByName<Kept>& schema = by_schema_[table.schema];
  if (schema.size() == most_standings_a_schema) schema.clear();
  if (Kept& kept = schema[table.name]; kept.asked <= asked) kept = {std::move(standing), asked};
}

std::vector<SharedStanding> standings_of(const View& view, std::span<const Table> tables, Wanted wanted) {
  const source::Time since = source::Clock::now() - view.age;
  std::vector<SharedStanding> standings;
  std::vector<Table> unknown;
  for (const Table& table : tables) {
    SharedStanding known = view.policy.standings().find(table, since);
    if (known && wanted == Wanted::columns && known->readable && !known->sights.columns) known = nullptr;
    if (!known) unknown.push_back(table);
    standings.push_back(std::move(known));
  }
  if (unknown.empty()) return standings;

  std::vector<SharedStanding> surveyed = Survey(view).of(unknown, wanted);
  auto next = surveyed.begin();
  for (SharedStanding& standing : standings) {
    if (!standing) standing = std::move(*next++);
  }
  return standings;
}

}  // namespace sluice::access
