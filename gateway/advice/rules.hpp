#pragma once

#include "advice/finding.hpp"
#include "advice/shapes.hpp"
#include "sql/statement.hpp"

namespace sluice::advice {

/// What is likely to make the statement slow. Without `shapes`, it says only what the text shows.
Findings advise(const sql::Statement& statement, const Shapes& shapes = {});

}  // namespace sluice::advice
