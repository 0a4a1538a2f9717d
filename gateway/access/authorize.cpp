#include "access/authorize.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "access/columns.hpp"
#include "access/functions.hpp"
#include "access/side_doors.hpp"
#include "access/suggestions.hpp"
#include "access/tables.hpp"

namespace sluice::access {
namespace {

/// How long the catalog's word that a statement is permitted is taken on trust. A refusal is always checked
/// anew.
constexpr source::Duration trusted_age = std::chrono::seconds(1);

std::vector<sql::Edit> check_all(const View& view, const sql::Statement& statement) {
  const std::vector<SharedStanding> standings = check_tables(view, statement);
  std::vector<sql::Edit> edits;
  if (view.policy.has_column_rules())
    edits = check_columns(view.session(), statement, standings, view.age == catalog::fresh);
  if (view.policy.is_restricted()) check_row_types(view, statement);
  check_functions(view, statement);

  if (statement.kind == sql::StatementKind::explain && !std::ranges::all_of(standings, &Standing::plain)) {
    throw Error(
        ErrorCode::access_denied,
        "This plan would tell of tables or columns that your roles do not grant. The explain tool shows it "
        "without those.");
  }
  return edits;
}

}  // namespace

std::vector<sql::Edit> authorize(View view, const sql::Statement& statement,
                                 void (*first)(const View&, const sql::Statement&)) {
  // A change of schema is rare, and often follows another.
  view.age = statement.kind == sql::StatementKind::other_write ? catalog::fresh : trusted_age;
  for (;; view.age = catalog::fresh) {
    try {
      if (first) first(view, statement);
      return check_all(view, statement);
    } catch (const source::DatabaseError&) {
      throw;
    } catch (const UnknownColumn& error) {
      if (view.age != catalog::fresh) continue;
      view.age = trusted_age;
      throw Error(error.code(),
                  fmt::format("{}\n{}", error.what(), suggest_columns(view, statement, error.name())));
    } catch (const Error&) {
      if (view.age == catalog::fresh) throw;
    }
  }
}

}  // namespace sluice::access
