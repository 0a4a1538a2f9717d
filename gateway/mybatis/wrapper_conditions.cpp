#include "mybatis/wrapper_conditions.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "base/text.hpp"

namespace sluice::mybatis {
namespace {

using advice::Node;
using sql::NodeKind;
using sql::operator""_kw;

/// By advice::Outcomes.
constexpr std::array<std::string_view, 7> comparison_methods{"", "lt", "eq", "le", "gt", "ne", "ge"};

class ConditionWriter {
 public:
  explicit ConditionWriter(JavaTarget& target) : target_(target) {}

  /// A wrapper joins its calls by AND, or by OR after `.or()`, with SQL's precedence.
  Calls calls(Node condition, unsigned depth) {
    if (depth > 30) throw Inexpressible("conditions that nest so deeply");
    Calls all;
    const bool is_or = condition.bare().is(NodeKind::disjunction);
    for (const Node operand : condition.operands({is_or ? NodeKind::disjunction : NodeKind::conjunction})) {
      const bool compound = operand.is(NodeKind::conjunction) || operand.is(NodeKind::disjunction);
      if (!compound) {
        all.push_back((is_or && !all.empty() ? ".or()" : "") + predicate(operand, depth));
      } else {
        all.push_back(nested(!is_or ? "and" : all.empty() ? "nested" : "or", operand, depth));
      }
    }
    return all;
  }

 private:
  std::string nested(std::string_view method, Node condition, unsigned depth) {
    return fmt::format(".{0}({1} -> {1}{2})", method, depth == 0 ? "w" : fmt::format("w{}", depth + 1),
                       join(calls(condition, depth + 1), ""));
  }

  std::string predicate(Node node, unsigned depth) {
    const bool negated = node.is(NodeKind::negation);
    const Node test = negated ? node.first().bare() : node;
    if (std::string call = typed_call(test, negated); !call.empty()) return call;
    if (negated) return nested("not", test, depth);
    // An operator that binds more loosely than AND would take in its neighbours.
    const bool loose =
        node.is(NodeKind::assignment) ||
        (node.is(NodeKind::infix) && node.comparison() == advice::none && !node.matches_pattern());
    return loose ? fmt::format(".nested(sql -> sql.apply({}))", sql_argument(node))
                 : fmt::format(".apply({})", sql_argument(node));
  }

  /// Empty if no method for a column fits.
  std::string typed_call(Node test, bool negated) {
    Node column = test.first().bare();
    std::vector<Node> operands;
    for (Node next = test.second(); next; next = next.next()) operands.push_back(next);
    std::string method;
    if (const unsigned outcomes = test.comparison();
        outcomes != advice::none && !negated && operands.size() == 1) {
      const bool mirrored = !column.is(NodeKind::column);
      if (mirrored) column = std::exchange(operands[0], column).bare();
      method = comparison_methods.at(
          mirrored ? (outcomes & advice::equal) | (outcomes & advice::less) << 2 | outcomes >> 2 : outcomes);
    } else if (const auto null = test.null_test()) {
      method = *null != negated ? "isNull" : "isNotNull";
      operands.clear();
    } else if (test.is(NodeKind::in) && test.second().is(NodeKind::row) && test.second().first()) {
      method = negated ? "notIn" : "in";
      operands = test.second().children();
    } else if (test.is(NodeKind::between, "between"_kw) && test.token(1).keyword != "symmetric"_kw) {
      method = negated ? "notBetween" : "between";
    } else if (test.is(NodeKind::infix, "like"_kw) && operands.size() == 1 && column.is(NodeKind::column)) {
      return like_call(column, operands[0].constant(), negated);
    }
    if (method.empty() || !column.is(NodeKind::column)) return {};
    std::string call = '.' + method + '(' + target_.getter(column);
    for (const Node operand : operands) {
      const auto value = target_.value(operand, column);
      if (!value || (*value == "null" && test.is(NodeKind::in))) return {};
      call += ", " + *value;
    }
    return call + ')';
  }

  /// The wrapper adds the outer `%` and escapes nothing.
  std::string like_call(Node column, const advice::Constant& constant, bool negated) {
    std::string_view pattern = constant.text;
    const bool left = pattern.starts_with('%');
    if (left) pattern.remove_prefix(1);
    const bool right = pattern.ends_with('%');
    if (right) pattern.remove_suffix(1);
    if (!left && !right) return {};
    return fmt::format(".{}{}({}, {})", negated ? "notLike" : "like",
                       left == right ? ""
                       : left        ? "Left"
                                     : "Right",
                       target_.getter(column), java_string(pattern));
  }

  JavaTarget& target_;
};

}  // namespace

Calls condition_calls(Node condition, JavaTarget& target) {
  return ConditionWriter(target).calls(condition, 0);
}

std::string sql_argument(Node piece) {
  for (std::vector<Node> pending{piece}; !pending.empty();) {
    const Node node = pending.back();
    pending.pop_back();
    if (node.is(NodeKind::placeholder)) throw Inexpressible("a placeholder inside an expression");
    if (node.column() != nullptr && !node.column()->table.empty())
      throw Inexpressible("a qualified column inside an expression");
    for (const Node child : node.children()) pending.push_back(child);
  }
  if (piece.text().find('{') != std::string_view::npos) throw Inexpressible("a brace inside an expression");
  return java_string(piece.text());
}

}  // namespace sluice::mybatis
