#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "access/parameters.hpp"
#include "sql/statement.hpp"

namespace sluice::writes {

/// One column of a SET list.
struct Assignment {
  std::string_view column;
  sql::Index item = sql::no_index;   ///< The FROM item that it names, if any.
  sql::Index value = sql::no_index;  ///< None if no one expression gives the column's whole value.
};

/// The parts of an INSERT, UPDATE or DELETE, from which queries about it are made.
class Clauses {
 public:
  /// Throws Error unless each placeholder has a value.
  Clauses(const sql::Statement& write, std::span<const access::Parameter> parameters);

  const sql::Statement& statement() const { return write_; }

  /// One of the write's own clauses, or `no_index`.
  sql::Index clause(sql::NodeKind kind) const { return write_.tree.child(write_.root, kind); }

  std::vector<sql::Index> children(sql::Index node) const;
  std::vector<sql::Index> children(sql::Index node, sql::NodeKind kind) const;
  std::span<const sql::Token> tokens(sql::Span span) const;

  /// Without comments, and with a literal for each placeholder.
  std::string text(sql::Span span) const;
  std::string text(sql::Index node) const { return text(write_.tree[node].span); }

  /// Whether the word stands before the first table, as in `UPDATE OR REPLACE`.
  bool has_option(std::string_view word) const;

  std::vector<Assignment> assignments(sql::Index set) const;

  /// The FROM items of the write's own block.
  std::vector<sql::Index> items() const;

  /// `SELECT outputs`, after the write's WITH clause.
  std::string select(std::string_view outputs) const;

  /// The same from the rows that an UPDATE or DELETE matches. With a join, a row may come more than once.
  /// `tie_break` ends the ORDER BY of a write that has a LIMIT.
  std::string select_matched(std::string_view outputs, std::string_view tie_break = {}) const;

  /// What goes before a column of that item in those outputs.
  std::string qualifier(const source::Session& session, sql::Index item) const;

 private:
  const sql::Statement& write_;
  std::vector<std::string> values_;  ///< By the placeholder's number.
};

}  // namespace sluice::writes
