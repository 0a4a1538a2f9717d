#include "access/guarded.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "access/names.hpp"
#include "access/sights.hpp"
#include "base/text.hpp"
#include "sql/builtin_lists.hpp"
#include "sql/grammar.hpp"

namespace sluice::access {
namespace {

using sql::Index;
using sql::no_index;
using sql::NodeKind;
using sql::TokenKind;
using sql::operator""_kw;

/// Each name is compared with each guarded column of each guarded item.
constexpr std::size_t most_guard_comparisons = 20'000'000;

Index token_from(const sql::Statement& statement, std::uint32_t offset) {
  const auto found = std::ranges::partition_point(statement.tokens, [offset](const sql::Token& token) {
    return token.span.begin < offset && token.kind != TokenKind::end;
  });
  return static_cast<Index>(found - statement.tokens.begin());
}

std::span<const sql::Token> tokens_in(const sql::Statement& statement, sql::Span span) {
  const Index first = token_from(statement, span.begin);
  return std::span(statement.tokens).subspan(first, token_from(statement, span.end) - first);
}

/// For each token, the innermost node that it lies in.
std::vector<Index> owners_of_tokens(const sql::Statement& statement) {
  std::vector<Index> owners(statement.tokens.size(), no_index);
  std::vector<Index> taken_until(statement.tokens.size());
  for (Index node = 0; node < statement.tree.nodes.size(); ++node) {
    const sql::Span span = statement.tree[node].span;
    const Index first = token_from(statement, span.begin);
    Index token = first;
    while (token + 1 < statement.tokens.size() && statement.tokens[token].span.begin < span.end) {
      if (owners[token] == no_index) owners[token] = node;
      token = std::max(token + 1, taken_until[token]);
    }
    taken_until[first] = std::max(token, taken_until[first]);
  }
  return owners;
}

/// Whether a token, which is not a column's own name, stands where no engine reads a column.
bool cannot_be_a_column(const sql::Statement& statement, Index index, const sql::Node& owner) {
  const sql::Token& token = statement.tokens[index];
  const sql::Grammar& grammar = statement.syntax.dialect->grammar;
  const bool is_keyword = token.kind == TokenKind::word && token.keyword != sql::Keyword::none;
  switch (owner.kind) {
    case NodeKind::column:
      return !grammar.method_calls || statement.columns[owner.entry].table == token.value;
    case NodeKind::name:
    case NodeKind::type:
    case NodeKind::table:
    case NodeKind::derived_table:
    case NodeKind::table_function:
    case NodeKind::cte:
      return true;
    case NodeKind::call:
    case NodeKind::form:
      // The parser passes over words between a call's operands, and could be wrong about one.
      return index == owner.token || (index < owner.token && !grammar.method_calls) ||
             (is_keyword && grammar.reserved.has(token.keyword)) ||
             (index == owner.token + 2 && sql::lists_word("extract get_format timestampadd timestampdiff",
                                                          to_lower(statement.tokens[owner.token].value)));
    default:
      return is_keyword;
  }
}

void check_item_form(const sql::Statement& statement, const Guarded::Item& item) {
  const sql::Tree& tree = statement.tree;
  const sql::Node& node = tree[item.from.node];
  if (item.from.renames_columns)
    throw Guarded::refusal(item, "A column list after an alias", "Rename columns with AS");
  if (item.from.hidden_by != no_index) throw Guarded::refusal(item, "An alias for a join", "Use a subquery");
  if (node.parent == no_index || tree[node.parent].kind == NodeKind::in)
    throw Guarded::refusal(item, "IN with a table's name", "Write IN (SELECT ...)");

  // An index's order is that of its columns, a partition stands for their values, and arguments search them.
  const auto chooses_rows = [](const sql::Token& token) {
    return token.keyword == "index"_kw || token.keyword == "key"_kw || token.keyword == "indexed"_kw ||
           token.keyword == "partition"_kw;
  };
  const auto after_name = tokens_in(statement, {item.table.span.end, node.span.end});
  const auto is_match = [](const sql::Token& token) { return token.is_name() && token.value == "match"; };
  if (!statement.hints.empty() || std::ranges::any_of(after_name, chooses_rows))
    throw Guarded::refusal(item, "A hint or a choice of partition", "Leave it out");
  if (statement.syntax.dialect->grammar.virtual_tables &&
      std::ranges::any_of(*item.sights.columns, &catalog::Column::internal) &&
      (node.first_child != no_index || std::ranges::any_of(statement.tokens, is_match))) {
    throw Guarded::refusal(item, "A full-text search", "Use LIKE on an open column");
  }

  for (Index other = 0; other < statement.items.size(); ++other) {
    const sql::FromItem& from = statement.items[other];
    if (other != item.index && from.scope == item.from.scope &&
        equal_ignoring_case(from.name, item.from.name))
      throw Guarded::refusal(item, "One name for two tables", "Give each an alias of its own");
  }
}

}  // namespace

Guarded::Guarded(const sql::Statement& statement, std::span<const SharedStanding> standings, bool current)
    : statement_(statement), current_(current) {
  const auto is_guarded = [&](const SharedStanding& standing) {
    return standing->ruled && (standing->sights.restricts() || !current);
  };
  std::size_t names = 0;
  for (Index index = 0; index < statement.items.size(); ++index) {
    const sql::FromItem& from = statement.items[index];
    if (from.kind != sql::FromItem::Kind::table || !is_guarded(standings[from.target])) continue;
    items_.push_back({index, from, statement.tables[from.target], standings[from.target]->sights});
    names += items_.back().sights.guarded.size() + items_.back().sights.patterns.size();
  }
  if (items_.size() < static_cast<std::size_t>(std::ranges::count_if(standings, is_guarded))) {
    throw Error(
        ErrorCode::access_denied,
        "A CTE here has the name of a table with restricted columns, and the engine may take one for the "
        "other. Rename the CTE.");
  }
  if (names * statement.tokens.size() > most_guard_comparisons) {
    throw Error(ErrorCode::sql_blocked,
                "The statement is too long for how often it names tables with restricted columns. Send a "
                "smaller one.");
  }
}

const Guarded::Item* Guarded::find(Index item) const {
  const auto found = std::ranges::find(items_, item, &Item::index);
  return found == items_.end() ? nullptr : &*found;
}

bool Guarded::denies_any() const {
  return std::ranges::any_of(items_, [](const Item& item) { return item.sights.denies(); });
}

bool Guarded::guards(const Item& item, std::string_view name) const {
  const Sights& sights = item.sights;
  const auto may_be = [name](const std::string& column) { return may_mean(name, column); };
  const auto may_have_become = [name](const std::string& pattern) {
    return matches(pattern, name) || may_mean(name, pattern);
  };
  if (std::ranges::none_of(sights.guarded, may_be) &&
      (current_ || std::ranges::none_of(sights.patterns, may_have_become)))
    return false;
  for (std::size_t i = 0; i < sights.visible.size(); ++i) {
    if (sql::names_column(statement_.syntax, name, sights.visible[i].name))
      return sights.of_visible[i] != Sight::open;
  }
  return true;
}

bool Guarded::is_row_of(const Item& item, std::string_view name) const {
  const auto is_named = [&](const sql::TableColumn& column) {
    return sql::names_column(statement_.syntax, name, column.name);
  };
  return statement_.syntax.dialect->grammar.whole_rows && answers_to(item, name) &&
         std::ranges::none_of(item.sights.visible, is_named);
}

bool Guarded::answers_to(const Item& item, std::string_view qualifier) {
  return may_mean(qualifier, item.from.name) ||
         (item.table.written && (may_mean(qualifier, item.table.name) ||
                                 sql::lists_word(sql::written_row_names, to_lower(qualifier))));
}

Error Guarded::refusal(const Item& item, std::string_view what, std::string_view instead) {
  return {ErrorCode::access_denied,
          fmt::format("{} is refused here, since your roles restrict columns of {}. {}.", what,
                      dotted(item.table.schema, item.table.name), instead)};
}

void check_forms(const sql::Statement& statement, const Guarded& guarded) {
  for (const Guarded::Item& item : guarded.items()) check_item_form(statement, item);

  const sql::Grammar& grammar = statement.syntax.dialect->grammar;
  const auto refuse = [&](const sql::Token& token) {
    return Guarded::refusal(guarded.items().front(),
                            fmt::format("The syntax at {}", statement.position(token.span)),
                            "Write a plain SELECT that names its columns");
  };
  for (const sql::Node& node : statement.tree.nodes) {
    const sql::Token* token = &statement.tokens[node.token];
    if (node.kind == NodeKind::select && token->keyword != "select"_kw && token->keyword != "table"_kw)
      throw refuse(*token);
    if (node.kind == NodeKind::returning && token[1].keyword == "with"_kw) throw refuse(token[1]);
  }
  if (!grammar.pivots) return;
  // These pick columns by pattern or position, take them all, or give a table a name that the tree lacks.
  constexpr std::string_view reshapers = "columns describe pivot pivot_longer pivot_wider summarize unpivot";
  for (const sql::Token& token : statement.tokens) {
    if (token.kind == TokenKind::colon ||
        (token.kind == TokenKind::symbol && token.value.find('#') != std::string_view::npos) ||
        (token.is_name() && sql::lists_word(reshapers, to_lower(token.value)))) {
      throw refuse(token);
    }
  }
}

void check_tokens(const sql::Statement& statement, const Guarded& guarded, std::span<const Index> judged) {
  std::vector<bool> is_judged(statement.tokens.size());
  for (const Index token : judged) is_judged[token] = true;
  std::vector<Index> owners;
  for (Index index = 0; index < statement.tokens.size(); ++index) {
    const sql::Token& token = statement.tokens[index];
    if (!token.is_name() || is_judged[index]) continue;
    const auto reached = std::ranges::find_if(guarded.items(), [&](const Guarded::Item& item) {
      return token.span.end != item.table.span.end &&
             (guarded.guards(item, token.value) || guarded.is_row_of(item, token.value));
    });
    if (reached == guarded.items().end()) continue;
    if (owners.empty()) owners = owners_of_tokens(statement);
    if (owners[index] != no_index) {
      const sql::Node& owner = statement.tree[owners[index]];
      const bool is_unjudged_column = owner.kind == NodeKind::column && owner.token == index;
      if (!is_unjudged_column && cannot_be_a_column(statement, index, owner)) continue;
    }
    throw Guarded::refusal(*reached, fmt::format("The name at {}", statement.position(token.span)),
                           "Use another name there");
  }
}

}  // namespace sluice::access
