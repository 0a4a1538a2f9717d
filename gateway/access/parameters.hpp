#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "access/view.hpp"
#include "source/connection.hpp"
#include "sql/statement.hpp"

// From a caller's statement and values to what a driver takes.
namespace sluice::access {

struct Parameter {
  std::int32_t kind;  ///< SLUICE_NULL and the rest.
  std::string text;
};

using sql::Edit;

/// The values point into the parameters that they were made from.
struct Prepared {
  std::string text;
  std::vector<source::Cell> values;
};

sql::Syntax syntax_of(const source::Session& session);

/// Makes numbers of the strings that stand where the statement needs one. Returns whether a string that looks
/// like a number is still compared with what may be one. Throws Error unless each placeholder has a value.
bool fit_parameters(const sql::Statement& statement, std::span<Parameter> parameters);

/// Turns a number such as 2.50 back into text where SQLite compares it with a text column, which would make
/// it '2.5'.
void keep_trailing_zeros(View view, const sql::Statement& statement, std::span<Parameter> parameters);

/// The statement with the edits made and the placeholders that the driver takes, and the values in their
/// order.
Prepared for_driver(const source::Session& session, const sql::Statement& statement,
                    std::span<const Parameter> parameters, std::vector<Edit> edits = {});

}  // namespace sluice::access
