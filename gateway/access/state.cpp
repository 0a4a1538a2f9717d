#include "access/state.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "access/names.hpp"
#include "access/standing.hpp"
#include "base/state_tables.hpp"
#include "sql/builtin_lists.hpp"
#include "sql/system.hpp"

namespace sluice::access {
namespace {

Error state_refusal(std::string_view what) {
  return {ErrorCode::access_denied,
          fmt::format("{} could reach the gateway's own audit trail and approvals, which no source may. "
                      "history_search shows the trail.",
                      what)};
}

/// DROP INDEX names no table, and is harmless all the same.
bool reaches_unnamed_tables(const sql::Statement& change) {
  const auto is_word = [](const sql::Token& token, std::string_view word) {
    return token.kind == sql::TokenKind::word && equal_ignoring_case(token.value, word);
  };
  return change.lists_metadata && std::ranges::any_of(change.tokens, [&](const sql::Token& token) {
           return is_word(token, "cascade") || is_word(token, "schema");
         });
}

}  // namespace

bool holds_state(const View& view) {
  if (!sql::lists_word(state_dialects, view.session().dialect)) return false;
  return !view.catalog.tables(view.lease, {&first_state_table, 1}, view.age)[0]->empty();
}

bool mentions_state(std::string_view text) {
  for (; !text.empty(); text.remove_prefix(1)) {
    if (is_state_table(text)) return true;
  }
  return false;
}

bool calls_on_others_values(const sql::Statement& statement) {
  return std::ranges::any_of(statement.calls,
                             [](const sql::Call& call) { return sql::shows_others_values({}, call.name); });
}

void check_state(const View& view, const sql::Statement& statement) {
  for (const sql::TableRef& table : statement.tables) {
    if (is_state_table(table.name)) throw state_refusal(dotted(table.schema, table.name));
  }
  const bool changes_schema = statement.kind == sql::StatementKind::other_write;
  const auto names_state = [](const sql::Token& token) { return mentions_state(token.value); };
  if (changes_schema && std::ranges::any_of(statement.tokens, names_state))
    throw state_refusal("This statement");

  const bool by_call = calls_on_others_values(statement);
  if ((statement.tables.empty() && !changes_schema && !by_call) || !holds_state(view)) return;
  const auto draws = [](const sql::Call& call) { return call.name == "nextval"; };
  if (by_call || (changes_schema && reaches_unnamed_tables(statement)) ||
      (std::ranges::any_of(statement.calls, draws) && std::ranges::any_of(statement.tokens, names_state))) {
    throw state_refusal("This statement");
  }
  for (const sql::TableRef& table : statement.tables) {
    if (sql::shows_others_values(table.schema, table.name))
      throw state_refusal(dotted(table.schema, table.name));
  }
  for (const std::optional<catalog::Table>& table : resolve_tables(view, statement)) {
    if (table && standings_of(view, {&*table, 1})[0]->reaches_state)
      throw state_refusal(dotted({}, table->name));
  }
}

}  // namespace sluice::access
