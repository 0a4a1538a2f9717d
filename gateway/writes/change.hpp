#pragma once

#include <optional>
#include <string>
#include <vector>

#include "access/parameters.hpp"
#include "sql/statement.hpp"

namespace sluice::writes {

/// SQL with a value for each of its placeholders.
struct BoundSql {
  std::string text{};
  std::vector<access::Parameter> parameters{};
};

/// What makes a statement the change of one record.
struct Record {
  /// What to say if it finds no row, and if it finds several. Empty for a new record.
  std::string none_found{}, several_found{};
  /// Finds the row after the change, where RETURNING cannot. It may be empty.
  BoundSql condition{};
};

/// What a caller wants done in one transaction.
struct Script {
  std::vector<std::string> statements;
  /// Dealt to the statements in order.
  std::vector<access::Parameter> parameters;
  std::optional<Record> record{};
  /// Whether a preview may show rows. Whoever calls a declared tool may see only what its SQL returns.
  bool allows_samples = false;
};

/// One statement of a script. It has passed the guard.
struct Change {
  sql::Statement statement;
  std::vector<access::Parameter> parameters;

  bool alters_schema() const { return statement.kind == sql::StatementKind::other_write; }

  sql::Keyword verb() const { return statement.tokens[statement.tree[statement.root].token].keyword; }

  /// The node of a clause of the statement itself, or `no_index`.
  sql::Index clause(sql::NodeKind kind) const { return statement.tree.child(statement.root, kind); }

  /// The first table that the statement itself changes; null for a query.
  const sql::FromItem* target() const;
};

/// A statement that only reads may stand among others that write. Throws Error.
std::vector<Change> changes_of(const Script& script, const sql::Syntax& syntax);

/// `error`, saying which of `count` statements it is about if there are several.
Error about_statement(std::size_t index, std::size_t count, const Error& error);

/// The statements as one text that reads only one way, and their values as a JSON array: what is audited, and
/// what an approval is bound to.
std::string joined_sql(const std::vector<Change>& changes);
std::string parameters_json(const Script& script);

}  // namespace sluice::writes
