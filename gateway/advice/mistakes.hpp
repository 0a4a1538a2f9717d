#pragma once

#include "advice/analysis.hpp"
#include "advice/report.hpp"

// The checks for mistakes in names, values and counts. checks.cpp lists them.
namespace sluice::advice {

void unresolved(const Analysis& analysis, Report& report);
void unknown_qualifier(const Analysis& analysis, Report& report);
void unknown_column(const Analysis& analysis, Report& report);
void ambiguous_column(const Analysis& analysis, Report& report);
void generated_column(const Analysis& analysis, Report& report);
void not_null(const Analysis& analysis, Report& report);
void count_mismatch(const Analysis& analysis, Report& report);
void type_mismatch(const Analysis& analysis, Report& report);
void value_too_long(const Analysis& analysis, Report& report);
void and_in_set(const Analysis& analysis, Report& report);
void equals_null(const Analysis& analysis, Report& report);

}  // namespace sluice::advice
