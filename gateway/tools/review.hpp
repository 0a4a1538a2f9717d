#pragma once

#include <string_view>

#include "advice/finding.hpp"
#include "advice/shapes.hpp"
#include "sql/statement.hpp"
#include "tools/call.hpp"

namespace sluice::tools {

/// A tool that judges each statement of `sql` and runs none.
struct Review {
  advice::Findings (*judge)(const sql::Statement&, const advice::Shapes&);
  std::string_view all_clear;
  /// As findings; else they get a note.
  bool reports_unknown_tables = false;
};

/// Goes by the catalog of `dataSource`, or of the only source if `dialect` fits it; else by the text alone.
void start_review(Call& call, const Review& review);

}  // namespace sluice::tools
