#include "sql/resolve.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <tuple>

#include "base/text.hpp"
#include "sql/grammar.hpp"
#include "sql/lexer.hpp"

namespace sluice::sql {
namespace {

/// Finds FROM items or CTEs by name, as seen from a scope.
class NameIndex {
 public:
  template <typename Named>
  NameIndex(const std::vector<Scope>& scopes, const std::vector<Named>& list, bool ignore_case)
      : scopes_(scopes), ignore_case_(ignore_case) {
    entries_.reserve(list.size());
    for (Index i = 0; i < list.size(); ++i) entries_.push_back({list[i].name, list[i].scope, i});
    std::sort(entries_.begin(), entries_.end(), [this](const Entry& a, const Entry& b) {
      if (less(a.name, b.name)) return true;
      return !less(b.name, a.name) && std::tie(a.owner, a.index) < std::tie(b.owner, b.index);
    });
  }

  /// The nearest entry with that name for which `visible(index, scope)` holds. The search goes no further out
  /// than a scope for which `is_last` holds.
  template <typename Visible, typename IsLast>
  Index find(std::string_view name, Index from, Visible visible, IsLast is_last) const {
    const auto [first, last] =
        std::equal_range(entries_.begin(), entries_.end(), Entry{name, 0, 0},
                         [this](const Entry& a, const Entry& b) { return less(a.name, b.name); });
    for (; from != no_index && first != last; from = scopes_[from].parent) {
      const Scope& scope = scopes_[from];
      auto entry = std::partition_point(first, last, [&scope](const Entry& e) {
        return std::tie(e.owner, e.index) < std::tie(scope.owner, scope.first);
      });
      // One name is in one scope more than once only if aliased joins hide it. The bound keeps time linear.
      for (int tries = 0; entry != last && entry->owner == scope.owner && entry->index < scope.end; ++entry) {
        if (visible(entry->index, scope)) return entry->index;
        if (++tries == most_namesakes) return no_index;
      }
      if (is_last(scope)) break;
    }
    return no_index;
  }

 private:
  struct Entry {
    std::string_view name;
    Index owner;
    Index index;
  };

  static constexpr int most_namesakes = 16;

  bool less(std::string_view a, std::string_view b) const {
    if (a.size() != b.size()) return a.size() < b.size();
    if (!ignore_case_) return a < b;
    return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end(),
                                        [](char x, char y) { return to_lower(x) < to_lower(y); });
  }

  const std::vector<Scope>& scopes_;
  bool ignore_case_;
  std::vector<Entry> entries_;
};

/// In `WITH a AS (WITH b AS (... name ...) ...)`, MariaDB may take the name for `a`, `b` or a later CTE of
/// either clause, and then follows the circle until it crashes.
void refuse_circle(const Statement& statement, const NameIndex& ctes, const TableRef& table, Index from) {
  const std::vector<Scope>& scopes = statement.scopes;
  const auto defined_later = [&](const Scope& body) {
    const auto later = [&body](Index cte, const Scope&) { return cte >= body.end; };
    return ctes.find(table.name, body.owner, later, [](const Scope&) { return true; }) != no_index;
  };
  for (; scopes[from].parent != no_index; from = scopes[from].parent) {
    const Scope& inner = scopes[from];
    const Scope& outer = scopes[inner.parent];
    if (inner.kind == Scope::Kind::cte_body && outer.kind == Scope::Kind::cte_body &&
        (defined_later(inner) || defined_later(outer))) {
      refuse_text(
          statement, table.span,
          "inside nested WITH clauses, a CTE with this table's name can crash MariaDB; rename the CTE");
    }
  }
}

bool lies_in(const std::vector<Scope>& scopes, Index from, Scope::Kind kind) {
  while (from != no_index && scopes[from].kind != kind) from = scopes[from].parent;
  return from != no_index;
}

/// MySQL reads a CTE's body anew wherever it is used, and an inner WITH clause there can capture its names.
/// That takes an inner CTE whose name also means something else.
bool ctes_can_be_captured(const Statement& statement) {
  std::map<std::string_view, int> meanings;
  for (const Cte& cte : statement.ctes) ++meanings[cte.name];
  std::set<std::string_view> inner;
  for (const Cte& cte : statement.ctes) {
    const Index around = statement.scopes[cte.scope].parent;
    if (lies_in(statement.scopes, around, Scope::Kind::with) ||
        lies_in(statement.scopes, around, Scope::Kind::cte_body)) {
      if (meanings[cte.name] > 1) return true;
      inner.insert(cte.name);
    }
  }
  return std::any_of(statement.items.begin(), statement.items.end(), [&](const FromItem& item) {
    return item.kind == FromItem::Kind::table && inner.contains(statement.tables[item.target].name);
  });
}

/// Whether `node` lies in the CTE's own body, but not in the last operand of a UNION that makes it recursive.
bool precedes_recursion(const Statement& statement, const Cte& cte, Index node) {
  const Tree& tree = statement.tree;
  if (node > cte.node) return false;
  const Index body = tree.child(cte.node, NodeKind::query);
  const Index both = body == no_index ? no_index : tree.child(body, NodeKind::set_operation);
  if (both == no_index) return true;
  const Token* word = &statement.tokens[tree[both].token];
  const bool by_name = word[1].keyword == "by"_kw || word[2].keyword == "by"_kw;
  return word->keyword != "union"_kw || by_name || node <= tree[both].first_child || node > both;
}

void resolve_ctes(Statement& statement) {
  const Grammar& grammar = statement.syntax.dialect->grammar;
  const NameIndex ctes(statement.scopes, statement.ctes, grammar.cte_names_ignore_case);
  const auto hides_outer_ctes = [&](const Scope& scope) {
    if (grammar.nested_with == NestedWith::hides_nothing || scope.parent == no_index) return false;
    const Scope::Kind around = statement.scopes[scope.parent].kind;
    if (grammar.nested_with == NestedWith::replaces_adjacent) {
      return statement.scopes[scope.owner].kind == Scope::Kind::with && around == Scope::Kind::with;
    }
    return scope.kind == Scope::Kind::cte_body && around != Scope::Kind::cte_body;
  };
  std::vector<Index> new_position(statement.tables.size());
  std::vector<Index> in_bodies;
  for (FromItem& item : statement.items) {
    if (item.kind != FromItem::Kind::table) continue;
    const TableRef& table = statement.tables[item.target];
    if (!table.schema.empty() || (table.written && !grammar.multi_table_writes)) continue;
    if (grammar.nested_with == NestedWith::hides_from_bodies)
      refuse_circle(statement, ctes, table, item.scope);
    const auto visible = [&](Index cte, const Scope&) {
      return !grammar.recursion_needs_union || !precedes_recursion(statement, statement.ctes[cte], item.node);
    };
    const Index cte = ctes.find(table.name, item.scope, visible, hides_outer_ctes);
    if (cte == no_index) continue;
    new_position[item.target] = no_index;
    if (grammar.ctes_are_macros && lies_in(statement.scopes, item.scope, Scope::Kind::cte_body))
      in_bodies.push_back(item.target);
    item.kind = FromItem::Kind::cte;
    item.target = cte;
  }
  // These may reach a table after all, so they stay on the list.
  if (!in_bodies.empty() && ctes_can_be_captured(statement)) {
    for (const Index table : in_bodies) new_position[table] = 0;
  }
  Index kept = 0;
  for (Index i = 0; i < new_position.size(); ++i) {
    if (new_position[i] == no_index) continue;
    new_position[i] = kept;
    statement.tables[kept++] = statement.tables[i];
  }
  statement.tables.resize(kept);
  for (FromItem& item : statement.items) {
    if (item.kind == FromItem::Kind::table) item.target = new_position[item.target];
  }
}

void resolve_columns(Statement& statement) {
  const auto qualified = [](const ColumnRef& column) { return !column.table.empty(); };
  if (std::none_of(statement.columns.begin(), statement.columns.end(), qualified)) return;
  const NameIndex items(statement.scopes, statement.items, false);
  auto call = statement.calls.begin();
  for (ColumnRef& column : statement.columns) {
    if (!qualified(column)) continue;
    const auto visible = [&](Index index, const Scope& scope) {
      const FromItem& item = statement.items[index];
      if (item.hidden_by != no_index && item.hidden_by < scope.end) return false;
      if (column.schema.empty()) return true;
      if (item.kind != FromItem::Kind::table || item.aliased) return false;
      const std::string_view schema = statement.tables[item.target].schema;
      return schema.empty() || schema == column.schema;
    };
    column.item = items.find(column.table, column.scope, visible, [](const Scope&) { return false; });
    if (!statement.syntax.dialect->grammar.field_calls || column.star) continue;
    // Each such column has a call with its span, and both lists are in the order of the text.
    while (call->span != column.span) ++call;
    call->item = column.item;
  }
}

void number_placeholders(Statement& statement) {
  constexpr std::uint32_t highest_allowed = 65535;
  std::map<std::string_view, std::uint32_t> named;
  std::uint32_t highest = 0;
  for (Placeholder& placeholder : statement.placeholders) {
    const std::string_view text = statement.text(placeholder.span);
    if (text == "?") {
      placeholder.number = highest + 1;
    } else if (text[0] == '?' ||
               (text[0] == '$' && !statement.syntax.dialect->grammar.lexicon.named_parameters)) {
      std::from_chars(text.data() + 1, text.data() + text.size(), placeholder.number);
    } else {
      placeholder.number = named.try_emplace(text, highest + 1).first->second;
    }
    if (statement.analysed && (placeholder.number == 0 || placeholder.number > highest_allowed)) {
      refuse_text(statement, placeholder.span, "parameters are numbered from 1 to 65535");
    }
    highest = std::max(highest, placeholder.number);
  }
}

}  // namespace

void resolve_names(Statement& statement) {
  if (!statement.ctes.empty()) resolve_ctes(statement);
  resolve_columns(statement);
  number_placeholders(statement);
}

}  // namespace sluice::sql
