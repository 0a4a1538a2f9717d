#include "sql/comparisons.hpp"

#include <algorithm>
#include <unordered_map>

#include "sql/builtin_lists.hpp"
#include "sql/grammar.hpp"

namespace sluice::sql {
namespace {

constexpr std::string_view give_numbers =
    "abs acos asin atan atan2 avg bm25 ceil ceiling cos count cume_dist degrees dense_rank exp floor instr "
    "json_array_length julianday length ln log log10 log2 mod ntile octet_length percent_rank pow power "
    "radians "
    "random rank round row_number sign sin sqrt sum tan total trunc unicode unixepoch";
constexpr std::string_view give_text =
    "char concat concat_ws date datetime format group_concat hex lower ltrim printf quote replace rtrim "
    "strftime "
    "string_agg substr substring time trim typeof upper";
constexpr std::string_view give_an_argument =
    "coalesce first_value ifnull lag last_value lead max min nullif";

enum class Sort : std::uint8_t { unknown, number, text, column };

class Sorts {
 public:
  /// Children come before their parents, so one pass sorts every node. A second knows the outputs' names.
  explicit Sorts(const Statement& statement) : statement_(statement), sorts_(statement.tree.nodes.size()) {
    for (int pass = 0; pass < 2; ++pass) {
      for (Index node = 0; node < sorts_.size(); ++node) sorts_[node] = sort_of(statement.tree[node]);
    }
  }

  Sort operator[](Index node) const { return sorts_[node]; }

 private:
  Sort sort_of(const Node& node) {
    const Token& token = statement_.tokens[node.token];
    const Sort first = node.first_child == no_index ? Sort::unknown : sorts_[node.first_child];
    switch (node.kind) {
      case NodeKind::literal:
        return token.kind == TokenKind::number   ? Sort::number
               : token.kind == TokenKind::string ? Sort::text
                                                 : Sort::unknown;
      case NodeKind::prefix:
        return token.is_symbol("+") ? Sort::unknown : Sort::number;
      case NodeKind::infix:
        return token.is_symbol("||")                            ? Sort::text
               : lists_word("+ - * / % & | << >>", token.value) ? Sort::number
                                                                : Sort::unknown;
      case NodeKind::column: {
        const auto named = outputs_.find(statement_.columns[node.entry].name);
        return named == outputs_.end() ? Sort::column : named->second;
      }
      case NodeKind::output:
        if (node.first_child != no_index && statement_.tree[node.first_child].next_sibling != no_index) {
          outputs_[statement_.tokens[statement_.tree[statement_.tree[node.first_child].next_sibling].token]
                       .value] = first;
        }
        return first;
      case NodeKind::call:
      case NodeKind::form:
        if (token.value == "cast") return Sort::column;  // It has a type, as a column has.
        if (lists_word(give_an_argument, token.value)) return sort_among_children(node);
        return lists_word(give_numbers, token.value) ? Sort::number
               : lists_word(give_text, token.value)  ? Sort::text
                                                     : Sort::unknown;
      case NodeKind::case_:
        return sort_among_children(node);
      case NodeKind::when:
        return sorts_[statement_.tree[node.first_child].next_sibling];
      case NodeKind::cast:
        return Sort::column;
      case NodeKind::row:
      case NodeKind::collate:
      case NodeKind::subquery:
      case NodeKind::query:
      case NodeKind::select:
        return first;
      default:
        return Sort::unknown;
    }
  }

  Sort sort_among_children(const Node& node) const {
    Sort sort = Sort::unknown;
    for (Index child = node.first_child; child != no_index; child = statement_.tree[child].next_sibling) {
      if (sorts_[child] == Sort::number || sorts_[child] == Sort::text) sort = sorts_[child];
    }
    return sort;
  }

  const Statement& statement_;
  std::vector<Sort> sorts_;
  std::unordered_map<std::string_view, Sort> outputs_;
};

Expectation expectation_at(const Statement& statement, const Sorts& sorts, Index node) {
  const Tree& tree = statement.tree;
  if (tree[tree[node].parent].kind == NodeKind::row) node = tree[node].parent;
  const Node& comparison = tree[tree[node].parent];
  const std::string_view symbol =
      comparison.kind == NodeKind::infix ? statement.tokens[comparison.token].value : "";
  const bool orders = comparison.kind == NodeKind::between || lists_word("< <= > >=", symbol);
  if (!orders && comparison.kind != NodeKind::in && comparison.kind != NodeKind::is &&
      !lists_word("= == <> !=", symbol)) {
    return Expectation::none;
  }
  const Index other = comparison.first_child != node ? comparison.first_child : tree[node].next_sibling;
  if (other == no_index || sorts[other] == Sort::text) return Expectation::none;
  // A column converts a number as readily as text, and may be a view's sum. Digits are seldom put in order as
  // text.
  if (sorts[other] == Sort::number || orders) return Expectation::number;
  return sorts[other] == Sort::column ? Expectation::none : Expectation::unknown;
}

}  // namespace

std::vector<Expectation> expectations_of(const Statement& statement) {
  std::vector<Expectation> expectations(statement.parameter_count());
  if (statement.syntax.dialect->grammar.untyped_expressions && !expectations.empty()) {
    const Sorts sorts(statement);
    for (Index node = 0; node < statement.tree.nodes.size(); ++node) {
      if (statement.tree[node].kind != NodeKind::placeholder || statement.tree[node].parent == no_index)
        continue;
      Expectation& expectation = expectations[statement.placeholders[statement.tree[node].entry].number - 1];
      if (expectation != Expectation::number) expectation = expectation_at(statement, sorts, node);
    }
  }
  for (const Placeholder& placeholder : statement.placeholders) {
    if (placeholder.counts_rows) expectations[placeholder.number - 1] = Expectation::number;
  }
  return expectations;
}

}  // namespace sluice::sql
