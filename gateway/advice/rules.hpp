#pragma once

#include "advice/finding.hpp"
#include "sql/statement.hpp"

namespace sluice::advice {

/// What is likely to make the statement slow. Without `shapes`, it says only what the text shows.
Findings advise(const sql::Statement& statement, Shapes shapes = {});

}  // namespace sluice::advice
