#pragma once

#include <string>
#include <vector>

#include "mybatis/notes.hpp"
#include "mybatis/script.hpp"
#include "mybatis/value.hpp"
#include "sql/dialect.hpp"

namespace sluice::mybatis {

struct Rendering {
  std::string sql;
  Notes notes;
  /// With these parameters, MyBatis or the JDBC driver would throw; a note says why.
  bool fails = false;
  /// The parameters that stand inside quotes or a comment.
  std::vector<std::string> misplaced;
  /// A list of the given names that nothing read.
  std::string unread;
};

/// The SQL that MyBatis sends, with literals for its parameters. Throws Error: `invalid_argument` for a
/// <foreach> over what is no collection or once the budget is spent, `source_not_found` for a missing
/// fragment.
Rendering render(const Script& script, const Value& parameters, const sql::Syntax& syntax, Budget& budget);

/// The value that a name has in OGNL, where nothing binds it.
Value parameter_named(const Value& parameters, std::string_view name);

}  // namespace sluice::mybatis
