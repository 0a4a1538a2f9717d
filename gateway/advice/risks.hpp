#pragma once

#include "advice/analysis.hpp"
#include "advice/report.hpp"

// The checks for what makes a write dangerous. checks.cpp lists them.
namespace sluice::advice {

void no_where(const Analysis& analysis, Report& report);
void always_true_where(const Analysis& analysis, Report& report);
void outer_column(const Analysis& analysis, Report& report);
void drop(const Analysis& analysis, Report& report);
void truncate(const Analysis& analysis, Report& report);
void unreadable_write(const Analysis& analysis, Report& report);
void insert_without_columns(const Analysis& analysis, Report& report);

}  // namespace sluice::advice
