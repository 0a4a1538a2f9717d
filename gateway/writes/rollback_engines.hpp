#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "access/parameters.hpp"
#include "catalog/shape.hpp"
#include "sql/dialect.hpp"

namespace sluice::writes {

/// What it takes, on one engine, to get a value out and back in unchanged, whatever the settings of the
/// session that reads it and of the one that runs the plan.
struct RollbackEngine {
  using Expression = std::string(const catalog::Column&, const std::string& value);

  /// What to select so that no part of the column's value is lost.
  Expression* selected;
  /// The literal for a cell of that, which is not NULL.
  std::string (*literal)(const sql::Syntax&, const catalog::Column&, const source::Cell&);
  /// What equals that literal in the reading session.
  Expression* compared;

  /// What a value becomes when it is stored in the column. Null if no cast tells.
  Expression* stored = nullptr;
  /// For a value that is about to be stored (after `stored` and `selected`, if there is `stored`): a literal
  /// that will equal it then, if that is certain.
  std::optional<std::string> (*foreseen)(const sql::Syntax&, const catalog::Column&, const source::Cell&);

  /// A literal that means what the bound parameter does. It is not NULL.
  std::string (*parameter)(const sql::Syntax&, const access::Parameter&);

  /// What comes before and after a plan's statements, and what comes first if they are not all ASCII.
  std::string (*opening)(const sql::Syntax&);
  std::string_view closing = "COMMIT;\n";
  std::string_view utf8{};

  /// If it gives no row, the session writes dates inside other values in a way that another may misread.
  std::string_view portable_dates_query{};

  bool names_schemas = true;
  /// An INSERT that names no columns has a value for each generated one too.
  bool lists_generated = true;
  /// SET works from left to right, so an assignment sees those before it.
  bool assigns_in_turn = false;
  /// Foreign keys are checked after each row, and not after the statement.
  bool checks_each_row = false;
};

/// Null if exact plans are not known for the dialect.
const RollbackEngine* rollback_engine(const sql::Dialect& dialect);

}  // namespace sluice::writes
