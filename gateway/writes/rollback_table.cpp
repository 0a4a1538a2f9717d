#include "writes/rollback_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "access/names.hpp"
#include "base/text.hpp"
#include "sql/binding.hpp"

namespace sluice::writes {
namespace {

const RollbackEngine& engine_for(const access::View& view, const sql::Syntax& syntax) {
  const RollbackEngine* engine = rollback_engine(*syntax.dialect);
  if (!engine)
    throw Gap{fmt::format("It is not known how to write {}'s values exactly.", view.session().engine)};
  return *engine;
}

bool is_referrer_alike(const catalog::Referrer& a, const catalog::Referrer& b) {
  return a.schema == b.schema && a.table == b.table && a.key.columns == b.key.columns &&
         a.key.on_delete == b.key.on_delete && a.key.on_update == b.key.on_update;
}

}  // namespace

WrittenTable::WrittenTable(const access::View& view, const sql::Syntax& syntax,
                           const access::VisibleShape& visible, std::span<const std::string> key_columns)
    : view_(view),
      syntax_(syntax),
      engine_(engine_for(view, syntax)),
      shape_(std::move(
          view.catalog.shapes(view.lease, {&visible.table, 1}, view.age, catalog::Detail::effects)[0])) {
  std::vector<std::string> visible_names;
  for (const catalog::Column& seen : visible.columns) visible_names.push_back(seen.name);
  for (const catalog::Column& each : shape_.columns) {
    const auto seen = std::ranges::find(visible_names, each.name);
    sights_.push_back(seen == visible_names.end() ? access::Sight::denied
                                                  : visible.sights[seen - visible_names.begin()]);
    text_.columns.push_back(quoted(each.name));
  }
  text_.name = (engine_.names_schemas ? quoted(shape_.table.schema) + '.' : "") + quoted(shape_.table.name);

  for (const std::string& name : key_columns) {
    auto seen = std::ranges::find(visible_names, name);
    if (seen == visible_names.end())
      seen = std::ranges::find_if(visible_names,
                                  [&](const auto& other) { return equal_ignoring_case(name, other); });
    if (seen == visible_names.end()) {
      throw Error(
          ErrorCode::invalid_argument,
          fmt::format("Input validation error: Field 'primaryKeyColumns': {} has no column {}. It has: {}",
                      shape_.table.name, access::dotted({}, name), join(visible_names)));
    }
    callers_key_ = callers_key_ + places_of({&*seen, 1});
  }
  take_in_relatives();
  list_uniques();
}

std::string WrittenTable::quoted(std::string_view name) const {
  return access::quoted(view_.session(), name);
}

/// A partition has triggers of its own, and what points to a partitioned table points to its partitions.
void WrittenTable::take_in_relatives() {
  const auto origins_of = [&](std::span<const catalog::Table> tables) {
    return view_.catalog.origins(view_.lease, tables, view_.age);
  };
  const auto origins = origins_of({&shape_.table, 1})[0];
  partitioned_ = shape_.table.kind == "partitioned table";
  if ((shape_.table.kind != "table" && !partitioned_) || origins->opaque || !origins->reads.empty() ||
      std::ranges::any_of(shape_.columns, &catalog::Column::internal)) {
    throw Gap{fmt::format("{} is not a plain table.", text_.name)};
  }
  if (!partitioned_ && !origins->children.empty())
    throw Gap{fmt::format("Other tables inherit from {}.", text_.name)};

  for (const auto side : {&catalog::Origins::children, &catalog::Origins::parents}) {
    for (std::vector generation{origins}; !generation.empty();) {
      std::vector<catalog::Table> tables;
      for (const auto& one : generation) {
        for (const auto& relative : (*one).*side)
          tables.push_back({relative.schema, relative.table, {}, {}, {}});
      }
      if (tables.empty()) break;
      for (const auto& relative :
           view_.catalog.shapes(view_.lease, tables, view_.age, catalog::Detail::effects)) {
        if (side == &catalog::Origins::children && shape_.triggers && relative.triggers)
          std::ranges::copy(*relative.triggers, std::back_inserter(*shape_.triggers));
        if (!shape_.referrers || !relative.referrers) continue;
        for (const catalog::Referrer& referrer : *relative.referrers) {
          if (std::ranges::none_of(*shape_.referrers,
                                   [&](const auto& known) { return is_referrer_alike(known, referrer); }))
            shape_.referrers->push_back(referrer);
        }
      }
      generation = origins_of(tables);
    }
  }
}

void WrittenTable::list_uniques() {
  if (!shape_.indexes) throw Gap{fmt::format("The driver cannot tell the indexes of {}.", text_.name)};
  std::vector<catalog::Index> indexes = *shape_.indexes;
  std::stable_partition(indexes.begin(), indexes.end(), std::mem_fn(&catalog::Index::primary));
  for (const catalog::Index& index : indexes) {
    if (!index.unique && !index.primary) continue;
    Unique unique{.name = index.name, .columns = {}, .inputs = {}, .partial = index.partial};
    for (const catalog::Index::Part& part : index.parts) {
      const Columns own = places_of({&part.column, 1});
      unique.columns = unique.columns + own;
      unique.inputs = unique.inputs + (own.empty() ? mentioned_in(part.expression) : own);
      unique.plain &= !own.empty() && !part.prefix;
    }
    if (index.partial) unique.inputs = unique.inputs + mentioned_in(index.condition);
    uniques_.push_back(std::move(unique));
  }
  const Columns nullable = all(&catalog::Column::nullable);
  std::stable_partition(uniques_.begin(), uniques_.end(),
                        [&](const Unique& unique) { return !overlap(unique.columns, nullable); });
}

Columns WrittenTable::places_of(std::span<const std::string> names) const {
  Columns places;
  for (const std::string& name : names)
    places = places +
             all([&](const catalog::Column& each) { return sql::names_column(syntax_, name, each.name); });
  return places;
}

/// Perhaps more than it reads. If the catalog does not give the text, that is all.
Columns WrittenTable::mentioned_in(std::string_view expression) const {
  const std::string text = to_lower(expression);
  const auto in_word = [&](std::size_t at) {
    return at < text.size() && (text[at] == '_' || text[at] != to_upper(text[at]));
  };
  return all([&](const catalog::Column& each) {
    const std::string name = to_lower(each.name);
    if (text.empty() || text == "generated" || name.find_first_of("\"`") != name.npos) return true;
    for (std::size_t at = text.find(name); at != text.npos; at = text.find(name, at + 1)) {
      if (!in_word(at - 1) && !in_word(at + name.size())) return true;
    }
    return false;
  });
}

std::size_t WrittenTable::place_of(std::string_view name) const {
  const Columns found = places_of(std::array{std::string(name)});
  if (found.empty() || sights_[found[0]] == access::Sight::denied)
    throw Gap{fmt::format("{} has no column {}.", text_.name, access::dotted({}, name))};
  return found[0];
}

Columns WrittenTable::all(const std::function<bool(const catalog::Column&)>& test) const {
  Columns found;
  for (std::size_t place = 0; place < shape_.columns.size(); ++place) {
    if (test(column(place))) found.push_back(place);
  }
  return found;
}

Columns WrittenTable::changed_with(const Columns& assigned) const {
  Columns changed = assigned + all(&catalog::Column::changes_on_update);
  for (std::size_t before = 0; before < changed.size();) {
    before = changed.size();
    changed = changed + all([&](const catalog::Column& each) {
                return each.generated && overlap(mentioned_in(each.default_value.value_or("")), changed);
              });
  }
  return changed;
}

std::vector<Columns> WrittenTable::keys() const {
  if (!callers_key_.empty()) return {callers_key_};
  std::vector<Columns> found;
  for (const Unique& unique : uniques_) {
    if (!unique.partial && !unique.columns.empty() && unique.columns == unique.inputs &&
        std::ranges::all_of(unique.columns,
                            [&](std::size_t place) { return sights_[place] == access::Sight::open; })) {
      found.push_back(unique.columns);
    }
  }
  return found;
}

bool WrittenTable::is_enforced(const Columns& key) const {
  return std::ranges::any_of(uniques_, [&](const Unique& unique) {
    return !unique.partial && unique.columns == unique.inputs && key + unique.columns == key;
  });
}

std::vector<std::pair<Columns, Columns>> WrittenTable::self_references() const {
  std::vector<std::pair<Columns, Columns>> found;
  for (const catalog::Key& key : shape_.keys) {
    if (key.kind == catalog::Key::Kind::foreign && key.target_schema == shape_.table.schema &&
        catalog::same_name(view_.session(), key.target_table, shape_.table.name)) {
      found.emplace_back(places_of(key.columns), places_of(key.target_columns));
    }
  }
  return found;
}

std::vector<std::string> WrittenTable::assumptions() const {
  std::vector<std::string> found;
  if (!shape_.triggers) found.emplace_back("the table has no triggers");
  if (!shape_.referrers) found.emplace_back("no foreign key cascades from the table");
  return found;
}

void WrittenTable::require_open(const Columns& columns) const {
  for (const std::size_t place : columns) {
    if (sights_[place] != access::Sight::open)
      throw Gap{"It takes values that are masked or that you may not read."};
  }
}

void WrittenTable::require_no_triggers(std::initializer_list<catalog::Trigger::Event> events) const {
  if (!shape_.triggers) return;
  // A row that moves to another partition is deleted and inserted.
  if (std::ranges::any_of(*shape_.triggers, [&](const catalog::Trigger& trigger) {
        return std::ranges::count(events, trigger.event) > 0 ||
               (partitioned_ && trigger.event != catalog::Trigger::Event::truncate);
      })) {
    throw Gap{fmt::format("{} has a trigger or rule that the write, or undoing it, sets off.", text_.name)};
  }
}

bool WrittenTable::may_cascade() const {
  return shape_.referrers && std::ranges::any_of(*shape_.referrers, [](const catalog::Referrer& referrer) {
           return referrer.key.on_delete != catalog::Key::Action::refuse;
         });
}

void WrittenTable::require_no_cascade(const Columns& key, std::span<const Literals> rows) const {
  if (!shape_.referrers) return;
  for (const catalog::Referrer& referrer : *shape_.referrers) {
    if (referrer.key.on_delete == catalog::Key::Action::refuse) continue;
    require_no_children(referrer, key, rows,
                        referrer.schema == shape_.table.schema && referrer.table == shape_.table.name);
  }
}

void WrittenTable::require_no_followers(const Columns& key, const Columns& changed,
                                        std::span<const Literals> rows,
                                        std::span<const Literals> after) const {
  if (!shape_.referrers) return;
  for (const catalog::Referrer& referrer : *shape_.referrers) {
    Columns targets = places_of(referrer.key.target_columns);
    std::erase_if(targets, [&](std::size_t place) { return std::ranges::count(changed, place) == 0; });

    std::vector<Literals> moving;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (std::ranges::any_of(
              targets, [&](std::size_t at) { return after[i][at].empty() || after[i][at] != rows[i][at]; }))
        moving.push_back(rows[i]);
    }
    // Among several rows, one may take over a value that is pointed to, and then the engine lets that pass.
    if (referrer.key.on_update != catalog::Key::Action::refuse || rows.size() > 1)
      require_no_children(referrer, key, moving, false);
  }
}

void WrittenTable::count_bytes(std::size_t& bytes, const Literals& row) const {
  for (const std::string& literal : row) bytes += literal.size();
  if (bytes > view_.settings.max_bytes) throw too_many_bytes(view_.settings.max_bytes);
}

Gap too_many_rows(std::size_t most) {
  return {fmt::format("It touches too many rows: a plan holds at most {} (max_rows).", most)};
}

Gap too_many_bytes(std::size_t most) {
  return {fmt::format("The rows are too large: a plan holds at most {} bytes (max_bytes).", most)};
}

}  // namespace sluice::writes
