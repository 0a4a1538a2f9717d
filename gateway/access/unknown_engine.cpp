#include "access/unknown_engine.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "access/names.hpp"
#include "base/text.hpp"
#include "sql/grammar.hpp"

namespace sluice::access {
namespace {

bool needs_fence(const sql::Statement& statement, const Guarded::Item& item) {
  return statement.syntax.dialect->grammar.lexicon.cautious && item.sights.restricts();
}

std::vector<std::string_view> open_columns(const Sights& sights) {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < sights.visible.size(); ++i) {
    if (sights.of_visible[i] == Sight::open) names.push_back(sights.visible[i].name);
  }
  return names;
}

bool names_only_open_columns(const sql::Statement& statement, const Guarded::Item& item) {
  const std::vector<std::string_view> open = open_columns(item.sights);
  const auto is_accounted_for = [&](const sql::Token& token) {
    const auto is_named = [&](std::string_view column) {
      return sql::names_column(statement.syntax, token.value, column);
    };
    return !token.is_name() || token.keyword != sql::Keyword::none || token.value == item.from.name ||
           (token.span.begin >= item.table.span.begin && token.span.end <= item.table.span.end) ||
           std::ranges::any_of(open, is_named) || (&token)[1].kind == sql::TokenKind::open;
  };
  return statement.items.size() == 1 && std::ranges::none_of(statement.columns, &sql::ColumnRef::star) &&
         std::ranges::all_of(statement.tokens, is_accounted_for);
}

}  // namespace

bool is_fenced(const sql::Statement& statement, const Guarded::Item& item) {
  return needs_fence(statement, item) && !item.table.written;
}

std::vector<sql::Edit> fence_tables(const source::Session& session, const sql::Statement& statement,
                                    const Guarded& guarded) {
  std::vector<sql::Edit> edits;
  for (const Guarded::Item& item : guarded.items()) {
    if (is_fenced(statement, item)) {
      std::vector<std::string> columns;
      for (const std::string_view name : open_columns(item.sights)) columns.push_back(quoted(session, name));
      edits.push_back({item.table.span,
                       fmt::format(" (SELECT {} FROM {}) {} ", columns.empty() ? "1 AS one" : join(columns),
                                   statement.text(item.table.span),
                                   item.from.aliased ? "" : quoted(session, item.from.name))});
    } else if (needs_fence(statement, item) && !names_only_open_columns(statement, item)) {
      throw Guarded::refusal(item, "A write that names more than one table and its open columns",
                             "Read the values first, and send them as parameters");
    }
  }
  return edits;
}

}  // namespace sluice::access
