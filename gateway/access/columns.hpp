#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "access/standing.hpp"
#include "base/error.hpp"
#include "sql/statement.hpp"

namespace sluice::access {

/// For a denied column, and for one that does not exist, alike.
class UnknownColumn : public Error {
 public:
  explicit UnknownColumn(std::string_view name);

  const std::string& name() const { return name_; }

 private:
  std::string name_;
};

/// Returns the edits after which the statement names no masked or denied column, so that no value of one
/// leaves its table. Throws Error if it uses one in any way but to select a masked one.
///
/// `standings` has one with its columns for each of `statement.tables`. Unless they are `current`, a table
/// may have gained a column that a rule matches; what would be refused then must be checked again.
std::vector<sql::Edit> check_columns(const source::Session& session, const sql::Statement& statement,
                                     std::span<const SharedStanding> standings, bool current);

}  // namespace sluice::access
