#pragma once

#include "advice/finding.hpp"
#include "advice/shapes.hpp"
#include "sql/statement.hpp"

// Whether a statement does what its author means. Neither function throws, whatever the statement.
namespace sluice::advice {

/// What makes a write dangerous, wherever in the statement it stands; nothing for a read.
///
/// A person should look at a write with a finding of severity `high`: no-where, always-true-where, drop (also
/// in ALTER TABLE), truncate, outer-column (which takes `shapes`), and unreadable (an UPDATE, DELETE or MERGE
/// that the parser could only classify). insert-without-columns is `low`.
Findings write_risks(const sql::Statement& statement, const Shapes& shapes = {});

/// The write risks, and mistakes in names, values and counts. A table without a shape is not reported: only
/// the caller knows whether it is missing, and which names are close.
Findings check(const sql::Statement& statement, const Shapes& shapes = {});

}  // namespace sluice::advice
