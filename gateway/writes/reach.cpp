#include "writes/reach.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "access/names.hpp"
#include "access/shapes.hpp"
#include "access/tables.hpp"
#include "base/text.hpp"
#include "sql/keyword.hpp"
#include "sql/lexer.hpp"
#include "sql/write_guard.hpp"
#include "sql/write_traits.hpp"
#include "writes/wording.hpp"

namespace sluice::writes {
namespace {

using Event = catalog::Trigger::Event;
using sql::operator""_kw;

bool may_fire(const Change& change, Event event) {
  const sql::Statement& statement = change.statement;
  switch (statement.kind) {
    case sql::StatementKind::update:
      return event == Event::update;
    case sql::StatementKind::delete_:
      return event == Event::remove;
    case sql::StatementKind::insert:
      if (change.verb() == "replace"_kw && event == Event::remove) return true;
      return event == Event::insert ||
             (event == Event::update && change.clause(sql::NodeKind::on_conflict) != sql::no_index);
    default:
      return event != Event::truncate;
  }
}

/// Follows a write from table to table, through views and triggers, for one that a rollback does not restore.
class LastingSearch {
 public:
  LastingSearch(const access::View& view, const Change& change)
      : view_(view), change_(change), traits_(sql::write_traits(change.statement.syntax)) {}

  /// Completes "TABLE ...", or is empty.
  std::string_view from(const catalog::Table& table, bool is_target = true) {
    if (!seen_.emplace(table.schema, table.name).second) return {};
    if (table.kind != "table" && table.kind != "versioned table") {
      const auto origins = view_.catalog.origins(view_.lease, {&table, 1}, view_.age)[0];
      if (origins->opaque) return "keeps its rows where a rollback may not reach";
      if (!origins->sql.empty() || !origins->reads.empty()) {
        std::vector<std::string> names = names_in(origins->sql);
        for (const auto& read : origins->reads) names.push_back(read.table);
        return !traits_.undoes_every_table && reaches_lasting(table, names)
                   ? "is a view of a table without transactions"
                   : "";
      }
    }
    if (traits_.undoes_every_table) return {};
    const catalog::Shape shape =
        view_.catalog.shapes(view_.lease, {&table, 1}, view_.age, catalog::Detail::effects)[0];
    if (!shape.transactional) return "is not known to have transactions";
    if (!*shape.transactional) return "has no transactions";
    for (const catalog::Trigger& trigger : shape.triggers.value_or(std::vector<catalog::Trigger>())) {
      if ((!is_target || may_fire(change_, trigger.event)) && reaches_lasting(table, names_in(trigger.body)))
        return "has a trigger that uses a table without transactions";
    }
    return {};
  }

 private:
  /// Every name in the text, since a trigger's body is no statement that the parser knows.
  std::vector<std::string> names_in(const std::string& text) const {
    sql::Statement lexed;
    lexed.syntax = change_.statement.syntax;
    try {
      sql::tokenize(lexed, text, false);
    } catch (const Error&) {
      // The names before the fault are all that can be told.
    }
    std::set<std::string> names;
    for (const sql::Token& token : lexed.tokens) {
      if (token.is_name()) names.emplace(token.value);
    }
    return {names.begin(), names.end()};
  }

  bool reaches_lasting(const catalog::Table& owner, const std::vector<std::string>& names) {
    const std::vector<std::string_view> wanted(names.begin(), names.end());
    for (const auto& namesakes : view_.catalog.tables(view_.lease, wanted, view_.age)) {
      for (const catalog::Table& table : *namesakes) {
        const bool is_meant = table.schema == owner.schema || std::ranges::count(names, table.schema) > 0;
        if (is_meant && table.kind != "sequence" && !from(table, false).empty()) return true;
      }
    }
    return false;
  }

  const access::View& view_;
  const Change& change_;
  const sql::WriteTraits& traits_;
  std::set<std::pair<std::string, std::string>> seen_;
};

std::vector<std::string> sizes_of_dropped(const access::View& view, const Change& change) {
  std::vector<std::string> sentences;
  if (change.verb() != "drop"_kw ||
      change.statement.tokens[change.statement.tree[change.statement.root].token + 1].keyword != "table"_kw)
    return sentences;
  for (const auto& table : access::resolve_tables(view, change.statement)) {
    if (const auto rows =
            table ? view.catalog.shapes(view.lease, {&*table, 1}, view.age)[0].rows : std::nullopt)
      sentences.push_back(
          fmt::format("{} holds about {}.", access::spelled(view.session(), *table), counted(*rows, "row")));
  }
  return sentences;
}

}  // namespace

std::string why_lasting(const access::View& view, const Change& change) {
  const sql::Statement& statement = change.statement;
  if (change.alters_schema()) {
    return sql::write_traits(statement.syntax).undoes_schema_changes
               ? ""
               : fmt::format("{} commits a change of schema, and TRUNCATE, at once", view.session().engine);
  }
  LastingSearch search(view, change);
  const auto tables = access::resolve_tables(view, statement);
  for (std::size_t i = 0; i < tables.size(); ++i) {
    // The engine refuses a write to a table that is not there.
    if (!statement.tables[i].written || !tables[i]) continue;
    if (const std::string_view cause = search.from(*tables[i]); !cause.empty())
      return fmt::format("{} {}", access::spelled(view.session(), *tables[i]), cause);
  }
  return {};
}

std::vector<std::string> further_effects(const access::View& view, const Change& change) {
  if (change.alters_schema()) return sizes_of_dropped(view, change);
  if (!sql::is_write(change.statement)) return {};
  std::set<std::string> cascades, triggers;
  const auto shapes = access::visible_shapes(view, change.statement, catalog::Detail::effects);
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (!change.statement.tables[i].written || !shapes[i]) continue;
    for (const catalog::Referrer& referrer :
         shapes[i]->referrers.value_or(std::vector<catalog::Referrer>())) {
      const auto acts = [&](Event event, catalog::Key::Action action) {
        using enum catalog::Key::Action;
        return may_fire(change, event) && action != refuse && action != unknown;
      };
      if (acts(Event::remove, referrer.key.on_delete) || acts(Event::update, referrer.key.on_update))
        cascades.insert(referrer.table);
    }
    for (const catalog::Trigger& trigger : shapes[i]->triggers.value_or(std::vector<catalog::Trigger>())) {
      if (may_fire(change, trigger.event)) triggers.insert(trigger.name);
    }
  }
  std::vector<std::string> sentences;
  const auto tell = [&](std::string_view what, const std::set<std::string>& names) {
    if (!names.empty())
      sentences.push_back(fmt::format("{} {}.", what, join(std::vector(names.begin(), names.end()))));
  };
  tell("Not counted: foreign keys can cascade this to the rows of", cascades);
  tell("Not counted: the effects of the triggers", triggers);
  return sentences;
}

}  // namespace sluice::writes
