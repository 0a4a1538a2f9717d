#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sql/keyword.hpp"
#include "sql/statement.hpp"

namespace sluice::advice {

using sql::Index;
using sql::no_index;
using sql::NodeKind;
using sql::operator""_kw;

/// A value that the text spells out.
struct Constant {
  enum class Kind : std::uint8_t { none, null, boolean, number, string };

  Kind kind = Kind::none;
  double number = 0;  ///< Also of a boolean.
  std::string text;   ///< A string's content, or a number as written.
};

/// The outcomes of comparing two values for which an operator holds, as bits.
enum Outcomes : std::uint8_t { none = 0, less = 1, equal = 2, greater = 4, unequal = 5, any_outcome = 7 };

/// A node of a statement's tree, or none. None has no kind, children or parent, so questions can be chained.
class Node {
 public:
  Node() = default;
  Node(const sql::Statement& statement, Index index) : statement_(&statement), index_(index) {}

  explicit operator bool() const { return index_ != no_index; }
  bool operator==(const Node& other) const { return index_ == other.index_; }
  const sql::Node* operator->() const { return &statement_->tree[index_]; }
  Index index() const { return index_; }

  bool is(NodeKind kind) const { return *this && (*this)->kind == kind; }
  bool is(NodeKind kind, sql::Keyword word) const { return is(kind) && token().keyword == word; }
  bool holds(Index node) const { return *this && (*this)->first_descendant <= node && node <= index_; }
  const sql::Token& token(Index ahead = 0) const { return statement_->tokens[(*this)->token + ahead]; }

  Node first() const { return *this ? at((*this)->first_child) : Node(); }
  Node second() const { return first().next(); }
  Node next() const { return *this ? at((*this)->next_sibling) : Node(); }
  Node parent() const { return *this ? at((*this)->parent) : Node(); }
  Node child(NodeKind kind) const { return *this ? at(statement_->tree.child(index_, kind)) : Node(); }
  std::vector<Node> children() const;
  std::vector<Node> children(NodeKind kind) const;

  /// Without the parentheses around it.
  Node bare() const;
  /// With the parentheses around it.
  Node wrapped() const;
  /// What it joins with operators of these kinds, however they nest; itself if it is something else.
  std::vector<Node> operands(std::initializer_list<NodeKind> kinds) const;
  /// The SELECT, VALUES or set operation of a query, or of a node that holds one.
  Node body() const;

  Constant constant() const;
  /// Of `=`, `<>`, `<` and the like; else `none`.
  Outcomes comparison() const;
  /// Whether it is `x IS NULL`, in any spelling. `x NOTNULL` is false, and anything else is nothing.
  std::optional<bool> null_test() const;
  /// LIKE, ILIKE or GLOB.
  bool matches_pattern() const;
  /// That of a call or of syntax like one, in lower case; else empty.
  std::string function() const;
  /// The reference, if it is a column or a star.
  const sql::ColumnRef* column() const;

  std::string_view text() const { return statement_->text((*this)->span); }
  /// For a message: on one line, and short.
  std::string excerpt() const;

 private:
  Node at(Index index) const { return {*statement_, index}; }

  const sql::Statement* statement_ = nullptr;
  Index index_ = no_index;
};

/// The number that all of `text` spells, apart from spaces around it.
std::optional<double> number_in(std::string_view text);

/// `text` with single spaces for its line breaks, and "..." for what goes past `longest` bytes.
std::string one_line(std::string_view text, std::size_t longest);

}  // namespace sluice::advice
