#include "advice/truth.hpp"

#include <algorithm>
#include <functional>
#include <unordered_map>

#include "base/text.hpp"
#include "sql/builtin_lists.hpp"

namespace sluice::advice {
namespace {

constexpr std::uint64_t mixed(std::uint64_t hash, std::uint64_t more) {
  hash = (hash ^ more) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 29);
}

std::uint64_t mixed_with_words(std::uint64_t hash, std::string_view text) {
  for (const char c : text) {
    if (static_cast<unsigned char>(c) > ' ') hash = mixed(hash, static_cast<unsigned char>(to_lower(c)));
  }
  return hash;
}

Truth truth_if(bool holds) {
  return holds ? Truth::always : Truth::never;
}

Truth negated(Truth truth) {
  return truth == Truth::always ? Truth::never : truth == Truth::never ? Truth::always : truth;
}

/// The outcomes with the operands swapped.
std::uint8_t mirrored(std::uint8_t outcomes) {
  return (outcomes & equal) | ((outcomes & less) != 0 ? greater : none) |
         ((outcomes & greater) != 0 ? less : none);
}

bool is_numeric(const Constant& value) {
  return value.kind == Constant::Kind::number || value.kind == Constant::Kind::boolean;
}

/// What comparing them can give, under any collation.
std::uint8_t compare_constants(const Constant& a, const Constant& b) {
  if (is_numeric(a) && is_numeric(b))
    return a.number < b.number ? less : a.number > b.number ? greater : equal;
  if (a.kind != Constant::Kind::string || b.kind != Constant::Kind::string) return any_outcome;
  const auto is_plain = [](const std::string& text) {
    constexpr std::size_t longest = 256;
    return text.size() <= longest && std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
  };
  const bool differ =
      is_plain(a.text) && is_plain(b.text) && !equal_ignoring_case(trim(a.text), trim(b.text));
  return differ ? unequal : any_outcome;
}

/// What comparing `operand` with a constant can give, by what the operand is.
std::uint8_t compare_with_bound(const Analysis& analysis, Node operand, const Constant& bound) {
  if (bound.kind == Constant::Kind::string) return bound.text.empty() ? equal | greater : any_outcome;
  if (bound.kind != Constant::Kind::number) return any_outcome;
  const catalog::Column* column = analysis.column(operand);
  // Text that starts with no digit is converted to 0.
  if (column && column->family == catalog::Family::text && column->values.empty() && bound.number == 0 &&
      analysis.engine.typing == Typing::coercing)
    return equal;
  const bool numbered = column && column->auto_assigned;
  if (!numbered && !sql::lists_word("abs char_length count length", operand.bare().function()))
    return any_outcome;
  const double lowest = numbered ? 1 : 0;
  return bound.number < lowest ? greater : bound.number == lowest ? equal | greater : any_outcome;
}

bool matches_everything(Node match) {
  const Constant pattern = match.second().constant();
  if (pattern.kind != Constant::Kind::string) return false;
  if (match.matches_pattern() || match.is(NodeKind::infix, "similar"_kw)) {
    const char wildcard = match.is(NodeKind::infix, "glob"_kw) ? '*' : '%';
    return !pattern.text.empty() && pattern.text.find_first_not_of(wildcard) == std::string::npos;
  }
  return sql::lists_word("regexp rlike ~ ~*", to_lower(match.token().value)) &&
         (pattern.text.empty() || sql::lists_word(".* ^ $ ^.* .*$ ^.*$", pattern.text));
}

}  // namespace

Truths::Truths(const Analysis& analysis, Node part) : analysis_(analysis), first_(part->first_descendant) {
  facts_.reserve(part.index() - first_ + 1);
  for (Index i = first_; i <= part.index(); ++i) facts_.push_back(fact_of(analysis.node(i)));
}

Truths::Fact Truths::fact_of(Node node) const {
  if (node.is(NodeKind::row) && node.first() && !node.second()) return at(node.first());
  if (sql::lists_word("coalesce ifnull nvl", node.function())) {
    Node value = node.first();
    while (value.next() && of(value) == Truth::null) value = value.next();
    if (value && !value.next()) return at(value);
  }
  Fact fact{truth_of(node), form_of(node)};
  fact.question = fact.form;
  if (node.is(NodeKind::negation)) {
    fact.question = at(node.first()).question;
    fact.accepts = at(node.first()).accepts ^ any_outcome;
  } else if (const Outcomes outcomes = node.comparison(); outcomes != none) {
    const std::uint64_t a = at(node.first()).form, b = at(node.second()).form;
    fact.question = mixed(mixed(0, std::min(a, b)), std::max(a, b));
    fact.accepts = a < b ? static_cast<std::uint8_t>(outcomes) : mirrored(outcomes);
  } else if (const std::optional<bool> is_null = node.null_test()) {
    fact.question = mixed(at(node.first()).form, 0);
    fact.accepts = *is_null ? equal : unequal;
  }
  return fact;
}

std::uint64_t Truths::form_of(Node node) const {
  std::uint64_t hash = mixed(1, static_cast<std::uint64_t>(node->kind));
  const sql::Statement& statement = analysis_.statement;
  if (node.is(NodeKind::placeholder)) return mixed(hash, statement.placeholders[node->entry].number);
  if (node.is(NodeKind::literal)) return mixed(hash, std::hash<std::string_view>()(node.text()));
  if (node.is(NodeKind::column)) {
    const std::optional<Reference> found = analysis_.reference(node);
    if (found && found->item != no_index) return mixed_with_words(mixed(hash, found->item), found->name);
  }
  // The NOT of `x NOT IN (...)` stands in this node's text, but is a node of its own.
  if (node.is(NodeKind::in) || node.is(NodeKind::between) || node.matches_pattern()) {
    for (Node child = node.first(); child; child = child.next()) hash = mixed(hash, form(child));
    return mixed_with_words(hash, node.token().value);
  }
  std::uint32_t from = node->span.begin;
  for (Node child = node.first(); child; child = child.next()) {
    if (from < child->span.begin) hash = mixed_with_words(hash, statement.text({from, child->span.begin}));
    hash = mixed(hash, at(child).form);
    from = child->span.end;
  }
  return from < node->span.end ? mixed_with_words(hash, statement.text({from, node->span.end})) : hash;
}

Truth Truths::truth_of(Node node) const {
  switch (node->kind) {
    case NodeKind::literal: {
      const Constant value = node.constant();
      if (value.kind == Constant::Kind::null) return Truth::null;
      return is_numeric(value) ? truth_if(value.number != 0) : Truth::open;
    }
    case NodeKind::where:
    case NodeKind::on:
      return of(node.first());
    case NodeKind::negation:
      return negated(of(node.first()));
    case NodeKind::conjunction: {
      Truth all = Truth::always;
      for (Node part = node.first(); part; part = part.next()) {
        if (of(part) == Truth::never) return Truth::never;
        if (of(part) != Truth::always) all = Truth::open;
      }
      return all;
    }
    case NodeKind::disjunction:
      return of_disjunction(node);
    case NodeKind::infix:
      return of_comparison(node);
    case NodeKind::is:
      return of_is(node);
    case NodeKind::in:
      return of_in(node.first(), node.second());
    case NodeKind::case_:
      return of_case(node);
    case NodeKind::prefix:
      return node.token().is_symbol("!") ? negated(of(node.first())) : Truth::open;
    case NodeKind::between:
      return same(node.first(), node.second()) && same(node.first(), node.second().next()) ? Truth::always
                                                                                           : Truth::open;
    case NodeKind::form:
      return node.is(NodeKind::form, "exists"_kw) ? of_exists(node) : Truth::open;
    default:
      return Truth::open;
  }
}

Truth Truths::of_comparison(Node node) const {
  const Node left = node.first(), right = node.second();
  if (!right) return Truth::open;
  const Outcomes accepted = node.comparison();
  if (accepted == equal && right.is(NodeKind::form, "any"_kw) && right.first().is(NodeKind::subquery))
    return of_in(left, right.first());
  // An empty array.
  if (right.is(NodeKind::form, "all"_kw) && right.first().constant().text == "{}") return Truth::always;
  if (accepted == none)
    return matches_everything(node) || (node.matches_pattern() && same(left, right)) ? Truth::always
                                                                                     : Truth::open;
  if (!node.token().is_symbol("<=>") && (of(left) == Truth::null || of(right) == Truth::null))
    return Truth::null;
  const Constant a = left.constant(), b = right.constant();
  const std::uint8_t possible = same(left, right)
                                    ? static_cast<std::uint8_t>(equal)
                                    : compare_constants(a, b) & compare_with_bound(analysis_, left, b) &
                                          mirrored(compare_with_bound(analysis_, right, a));
  if ((possible & accepted) == 0) return Truth::never;
  return (possible & ~accepted) == 0 ? Truth::always : Truth::open;
}

Truth Truths::of_is(Node node) const {
  const Truth operand = of(node.first());
  if (const std::optional<bool> is_null = node.null_test()) {
    const Constant::Kind kind = node.first().constant().kind;
    if (kind != Constant::Kind::none) return truth_if((kind == Constant::Kind::null) == *is_null);
    const std::optional<Reference> found = analysis_.reference(node.first());
    const Block* block = found && found->column ? analysis_.block_of(found->item) : nullptr;
    return block && !block->has_outer_joins && !found->column->nullable ? truth_if(!*is_null) : Truth::open;
  }
  const sql::Keyword word = node.token().keyword;
  if (word == "true"_kw || word == "false"_kw) {
    if (operand == Truth::null) return Truth::never;
    return word == "true"_kw ? operand : negated(operand);
  }
  return node.second() && same(node.first(), node.second()) ? truth_if(word != "distinct"_kw) : Truth::open;
}

Truth Truths::of_case(Node node) const {
  const std::vector<Node> parts = node.children();
  const auto agrees = [&](Node part) {
    return !part.is(NodeKind::when) || of(part.second()) == of(parts.back());
  };
  // Without ELSE, the last part is a WHEN, whose truth is open.
  return std::ranges::all_of(parts, agrees) ? of(parts.back()) : Truth::open;
}

Truth Truths::of_in(Node operand, Node list) const {
  if (list.is(NodeKind::row)) {
    const Constant value = operand.constant();
    Truth truth = Truth::never;
    for (Node entry = list.first(); entry; entry = entry.next()) {
      if (same(operand, entry)) return Truth::always;
      if (value.kind == Constant::Kind::none || (compare_constants(value, entry.constant()) & equal) != 0)
        truth = Truth::open;
    }
    return truth;
  }
  const Block* inner = analysis_.select_of(list);
  if (inner && inner->where && of(inner->where) == Truth::never && inner->aggregates == 0 &&
      !inner->group_by && !inner->having)
    return Truth::never;
  // `id IN (SELECT id FROM t)`, asked of t itself.
  if (!inner || inner->items.size() != 1 || inner->outputs.size() != 1 || inner->limit || inner->offset ||
      inner->group_by || inner->having || inner->distinct.first() ||
      (inner->where && of(inner->where) != Truth::always))
    return Truth::open;
  const std::optional<Reference> outer = analysis_.reference(operand),
                                 own = analysis_.reference(inner->outputs[0]);
  const bool same_values = outer && own && own->item == inner->items[0] && analysis_.is_table(outer->item) &&
                           analysis_.name_of(outer->item) == analysis_.name_of(own->item) &&
                           equal_ignoring_case(outer->name, own->name);
  return same_values ? Truth::always : Truth::open;
}

Truth Truths::of_exists(Node node) const {
  const Block* inner = analysis_.select_of(node.first());
  if (!inner || inner->having || inner->offset) return Truth::open;
  if (inner->is_one_aggregate_row()) return Truth::always;
  return inner->where && of(inner->where) == Truth::never ? Truth::never : Truth::open;
}

Truth Truths::of_disjunction(Node node) const {
  // Only the outermost of nested ORs looks at all their operands, which keeps the time linear.
  if (node.wrapped().parent().is(NodeKind::disjunction)) return Truth::open;
  std::unordered_map<std::uint64_t, std::uint8_t> accepted;
  std::unordered_map<std::uint64_t, Constant> first_excluded;
  Truth any = Truth::never;
  for (const Node part : node.operands({NodeKind::disjunction})) {
    const Fact& fact = at(part);
    if (fact.truth == Truth::always || (accepted[fact.question] |= fact.accepts) == any_outcome)
      return Truth::always;
    if (fact.truth != Truth::never) any = Truth::open;
    if (part.comparison() != unequal) continue;
    // `x <> 1 OR x <> 2`
    const Constant value = part.second().constant();
    const Constant& other = first_excluded.try_emplace(at(part.first()).form, value).first->second;
    if ((compare_constants(value, other) & equal) == 0) return Truth::always;
  }
  return any;
}

}  // namespace sluice::advice
