#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "access/parameters.hpp"
#include "access/view.hpp"
#include "source/source.hpp"
#include "sql/statement.hpp"

namespace sluice::access {

/// A caller's SQL. The only way to run it is through every check.
class Read {
 public:
  /// For use on a worker: nothing is checked until `prepare`.
  Read(std::string sql, std::vector<Parameter> parameters)
      : sql_(std::move(sql)), parameters_(std::move(parameters)) {}

  /// Throws Error for what can be refused before a connection is borrowed.
  Read(std::string sql, std::vector<Parameter> parameters, const source::Source& source);

  /// Makes the checks that need the catalog, and gives the text to run, with its masks in place. Throws
  /// Error. Pass the engine's errors through `error_for`, and its notices through `notices_for`.
  Prepared prepare(const View& view);

  /// Prepares the statement and starts it. Throws Error.
  source::Rows start(const View& view, std::uint64_t rows_wanted);

  /// After `prepare`. It is the caller's own text, without the masks.
  const sql::Statement& statement() const { return *statement_; }

  /// After `prepare`: whether a string parameter that looks like a number is compared with what may be one.
  bool compares_digits_as_text() const { return compares_digits_as_text_; }

 private:
  void parse(const sql::Syntax& syntax);

  std::string sql_;
  std::vector<Parameter> parameters_;
  std::optional<sql::Statement> statement_;  ///< It has passed the guard.
  bool compares_digits_as_text_ = false;
};

}  // namespace sluice::access
