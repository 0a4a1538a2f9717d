#include "writes/rollback_clauses.hpp"

#include <algorithm>

#include "access/names.hpp"
#include "base/text.hpp"
#include "sql/grammar.hpp"
#include "sql/literals.hpp"
#include "writes/rollback_engines.hpp"

namespace sluice::writes {

using sql::Index;
using sql::no_index;
using sql::NodeKind;

Clauses::Clauses(const sql::Statement& write, std::span<const access::Parameter> parameters) : write_(write) {
  std::vector<access::Parameter> fitted(parameters.begin(), parameters.end());
  access::fit_parameters(write, fitted);
  const RollbackEngine* engine = rollback_engine(*write.syntax.dialect);
  for (const access::Parameter& value : fitted) {
    values_.push_back(value.kind == SLUICE_NULL ? "NULL"
                      : engine                  ? engine->parameter(write.syntax, value)
                                                : sql::string_literal(write.syntax, value.text));
  }
}

std::vector<Index> Clauses::children(Index node) const {
  std::vector<Index> found;
  for (Index child = write_.tree[node].first_child; child != no_index;
       child = write_.tree[child].next_sibling)
    found.push_back(child);
  return found;
}

std::vector<Index> Clauses::children(Index node, NodeKind kind) const {
  std::vector<Index> found = children(node);
  std::erase_if(found, [&](Index child) { return write_.tree[child].kind != kind; });
  return found;
}

std::span<const sql::Token> Clauses::tokens(sql::Span span) const {
  const auto from = [&](std::uint32_t place) {
    return std::ranges::lower_bound(write_.tokens, place, {},
                                    [](const sql::Token& token) { return token.span.begin; });
  };
  return {from(span.begin), from(span.end)};
}

std::string Clauses::text(sql::Span span) const {
  std::string text;
  const sql::Token* last = nullptr;
  for (const sql::Token& token : tokens(span)) {
    const bool is_value = token.kind == sql::TokenKind::placeholder;
    if (last && (last->span.end < token.span.begin || (is_value && last->kind != sql::TokenKind::open) ||
                 (last->kind == sql::TokenKind::placeholder && token.is_name()))) {
      text += ' ';
    }
    if (is_value) {
      const auto placeholder = std::ranges::lower_bound(
          write_.placeholders, token.span.begin, {}, [](const sql::Placeholder& p) { return p.span.begin; });
      text += values_.at(placeholder->number - 1);
    } else {
      text += write_.text(token.span);
    }
    last = &token;
  }
  return text;
}

bool Clauses::has_option(std::string_view word) const {
  const Index table =
      write_.kind == sql::StatementKind::insert ? clause(NodeKind::table) : clause(NodeKind::from);
  if (table == no_index) return false;
  const sql::Span options{write_.tokens[write_.tree[write_.root].token].span.begin,
                          write_.tree[table].span.begin};
  return std::ranges::any_of(tokens(options), [&](const sql::Token& token) {
    return token.kind == sql::TokenKind::word && equal_ignoring_case(token.value, word);
  });
}

std::vector<Assignment> Clauses::assignments(Index set) const {
  const sql::Tree& tree = write_.tree;
  std::vector<Assignment> found;
  const auto add = [&](Index target, Index value) {
    if (tree[target].kind == NodeKind::column) {
      const sql::ColumnRef& column = write_.columns[tree[target].entry];
      if (column.table.empty() || write_.syntax.dialect->grammar.multi_table_writes)
        return found.push_back({column.name, column.item, value});
    }
    found.push_back({.column = tokens(tree[target].span).front().value});  // An element or a field of it.
  };
  for (const Index item : children(set)) {
    const Index target = tree[item].first_child;
    const Index value = tree[target].next_sibling;
    if (tree[target].kind != NodeKind::row) {
      add(target, value);
      continue;
    }
    const std::vector<Index> targets = children(target);
    const std::vector<Index> values = children(value);
    const bool paired = tree[value].kind == NodeKind::row && values.size() == targets.size();
    for (std::size_t i = 0; i < targets.size(); ++i) add(targets[i], paired ? values[i] : no_index);
  }
  return found;
}

std::vector<Index> Clauses::items() const {
  std::vector<Index> found;
  for (Index item = 0; item < write_.items.size(); ++item) {
    if (write_.items[item].scope == write_.tree[write_.root].entry) found.push_back(item);
  }
  return found;
}

std::string Clauses::select(std::string_view outputs) const {
  const Index with = clause(NodeKind::with);
  return (with == no_index ? "" : text(with) + ' ').append("SELECT ").append(outputs);
}

std::string Clauses::select_matched(std::string_view outputs, std::string_view tie_break) const {
  const sql::Tree& tree = write_.tree;
  // The written table comes last, where no join of the further ones can take it in.
  std::vector<std::string> lists;
  for (const Index from : children(write_.root, NodeKind::from))
    lists.insert(lists.begin(), text({tree[tree[from].first_child].span.begin, tree[from].span.end}));
  std::string query = select(outputs) + " FROM " + join(lists);
  if (const Index where = clause(NodeKind::where); where != no_index) query += ' ' + text(where);

  const Index limit = clause(NodeKind::limit);
  if (limit == no_index) return query;
  const Index order = clause(NodeKind::order_by);
  if (order != no_index) query += ' ' + text(order);
  if (!tie_break.empty()) query.append(order == no_index ? " ORDER BY " : ", ").append(tie_break);
  sql::Span counts = tree[limit].span;
  if (const Index offset = clause(NodeKind::offset); offset != no_index)
    counts = {std::min(counts.begin, tree[offset].span.begin), std::max(counts.end, tree[offset].span.end)};
  return query + ' ' + text(counts);
}

std::string Clauses::qualifier(const source::Session& session, Index item) const {
  if (items().size() == 1) return {};
  const sql::FromItem& from = write_.items[item];
  return (from.aliased ? access::quoted(session, from.name) : text(write_.tables[from.target].span)) + '.';
}

}  // namespace sluice::writes
