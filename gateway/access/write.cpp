#include "access/write.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "access/authorize.hpp"
#include "access/sights.hpp"
#include "access/state.hpp"
#include "access/tables.hpp"
#include "base/text.hpp"

namespace sluice::access {
namespace {

Error not_writable(const View& view, const sql::TableRef& table) {
  return {ErrorCode::access_denied, fmt::format("Your roles may not write to {} in source '{}'.",
                                                dotted(table.schema, table.name), view.settings.name)};
}

Error would_evade_rules(const sql::TableRef& table) {
  return {ErrorCode::access_denied,
          fmt::format("A column rule of your roles applies to {}, so they may not change the schema around "
                      "it. Give the statement to a person to run.",
                      dotted(table.schema, table.name))};
}

/// A table that does not exist yet is judged by the name that it will have.
void check_new_table(const View& view, const sql::TableRef& written) {
  const catalog::Table table{std::string(written.schema.empty() ? view.session().schema : written.schema),
                             std::string(written.name),
                             {},
                             {},
                             {},
                             written.schema.empty()};
  Coverage coverage(view);
  const auto covers = [&](std::span<const config::TablePattern> patterns) {
    return coverage.of(patterns, table) != Cover::none;
  };
  bool granted = false;
  bool unruled = false;
  bool writable = false;
  for (const config::Grant& grant : view.policy.grants()) {
    if (!covers(grant.tables)) continue;
    Rules rules;
    rules.add(view.session(), grant, table);
    granted = true;
    unruled |= rules.empty();
    writable |= covers(grant.write_tables);
  }
  if (!granted || !covers(view.settings.tables)) throw not_exposed(view, written.schema, written.name);
  if (!writable) throw not_writable(view, written);
  if (!unruled) throw would_evade_rules(written);
}

void check_written(const View& view, const sql::Statement& statement) {
  if (view.policy.may_write_everything() && covers_everything(view.settings.tables)) return;
  check_state(view, statement);
  const bool changes_schema = statement.kind == sql::StatementKind::other_write;
  if (changes_schema && statement.lists_metadata) {
    throw Error(
        ErrorCode::access_denied,
        fmt::format(
            "This statement can change tables that it does not name, and you may not write to all of source "
            "'{}'. Give it to a person to run.",
            view.settings.name));
  }
  // What is written to a view is written to the tables that it reads.
  const bool makes_view =
      changes_schema && std::ranges::any_of(statement.tokens, [](const sql::Token& token) {
        return token.kind == sql::TokenKind::word && equal_ignoring_case(token.value, "view");
      });

  const auto tables = resolve_tables(view, statement);
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const sql::TableRef& written = statement.tables[i];
    if (changes_schema && written.written && !tables[i]) {
      check_new_table(view, written);
    } else if (changes_schema || written.written) {
      if (!tables[i] || !is_exposed(view, *tables[i])) throw not_exposed(view, written.schema, written.name);
      const SharedStanding standing = standings_of(view, {&*tables[i], 1})[0];
      if ((written.written || makes_view) && !standing->writable) throw not_writable(view, written);
      if (changes_schema && standing->ruled) throw would_evade_rules(written);
    }
  }
}

}  // namespace

bool may_write(const View& view, const catalog::Table& table) {
  return is_exposed(view, table) &&
         (view.policy.may_write_everything() || standings_of(view, {&table, 1})[0]->writable);
}

std::vector<Edit> check_write(const View& view, const sql::Statement& statement) {
  return authorize(view, statement, check_written);
}

}  // namespace sluice::access
