#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sql/token.hpp"

namespace sluice::sql {

/// A position in one of a Statement's lists.
using Index = std::uint32_t;
inline constexpr Index no_index = UINT32_MAX;

/// Each comment gives the children, and the list of the Statement that `Node::entry` points into.
enum class NodeKind : std::uint8_t {
  // Statements.
  query,    ///< with? (select | values | set_operation | query) order_by? limit? offset? lock* into?
  insert,   ///< with? table names? (query | set)? on_conflict* returning?
  update,   ///< with? from set from? where? order_by? limit? returning?
  delete_,  ///< with? names? from from? where? order_by? limit? returning?
  merge,    ///< with? table source on merge_action+ returning?
  explain,  ///< The statement that is explained.
  show,     ///< table? where?; also DESCRIBE and a PRAGMA that only reports.
  other_write,
  command,
  further_statement,

  // Clauses.
  with,            ///< cte+
  cte,             ///< names? statement; `ctes`.
  set_operation,   ///< Two operands; the token is UNION, INTERSECT or EXCEPT.
  select,          ///< distinct? output* into? from? where? group_by? having? window*; `scopes`.
  values,          ///< row+
  distinct,        ///< The expressions of DISTINCT ON.
  output,          ///< expression name?
  from,            ///< (table | derived_table | table_function | join | nested_join)+
  table,           ///< names?; `items`.
  derived_table,   ///< query names?; `items`.
  table_function,  ///< (call | form)+ names?; `items`.
  join,            ///< left right (on | names)*; the token is the join's first word.
  nested_join,     ///< What stands in its parentheses; `items` if it has an alias.
  on,
  where,
  group_by,
  having,  ///< Also QUALIFY.
  window,  ///< partition_by? order_by? and the expressions of its frame.
  partition_by,
  order_by,  ///< sort_key+
  sort_key,  ///< expression; the token is ASC, DESC or USING if there is one.
  limit,
  offset,
  lock,
  into,
  set,       ///< set_item+
  set_item,  ///< (column | row) expression
  on_conflict,
  merge_action,  ///< The token is INSERT, UPDATE, DELETE or DO.
  returning,     ///< output+
  names,         ///< name+
  name,

  // Expressions.
  column,  ///< Also `*` and `t.*`; `columns`.
  literal,
  placeholder,  ///< `placeholders`.
  variable,
  call,      ///< Arguments, order_by? where? window?; `calls`.
  form,      ///< Syntax that looks like a call, such as CAST or EXTRACT; its operands.
  subquery,  ///< query
  row,       ///< What stands in parentheses: one expression, or a list.
  array,
  case_,        ///< operand? when+ else?
  when,         ///< condition result
  conjunction,  ///< Two or more operands of AND.
  disjunction,  ///< Two or more operands of OR.
  negation,     ///< NOT, also that of NOT IN, NOT LIKE, NOT BETWEEN and IS NOT.
  prefix,       ///< The token is the operator.
  infix,        ///< left right escape?; the token is the operator.
  is,           ///< operand other?; the token is what follows IS [NOT], or ISNULL or NOTNULL.
  in,           ///< operand (row | subquery | table | table_function)
  between,      ///< operand low high
  cast,         ///< operand type, or type literal.
  type,
  collate,
  interval,
  subscript,
  field,       ///< `(operand).name`.
  assignment,  ///< `@variable := value`.
  next_value,  ///< NEXT VALUE FOR.
};

struct Node {
  NodeKind kind;
  Index token;  ///< The token that says most about the node: its operator, its name or its first word.
  Span span;
  Index entry = no_index;
  Index first_descendant;  ///< The node itself if it has no children.
  Index first_child = no_index;
  Index next_sibling = no_index;
  Index parent = no_index;
};

/// Nodes in post-order, so a subtree is a contiguous run that ends with its root. Walk it with a loop, never
/// by recursion: a chain such as `1+1+...` is as deep as it is long.
struct Tree {
  std::vector<Node> nodes;

  const Node& operator[](Index node) const { return nodes[node]; }

  std::span<const Node> subtree(Index node) const {
    return std::span(nodes).subspan(nodes[node].first_descendant, node - nodes[node].first_descendant + 1);
  }

  /// The first child of that kind, or `no_index`.
  Index child(Index node, NodeKind kind) const {
    Index found = nodes[node].first_child;
    while (found != no_index && nodes[found].kind != kind) found = nodes[found].next_sibling;
    return found;
  }
};

}  // namespace sluice::sql
