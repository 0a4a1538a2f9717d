#pragma once

#include <string>

#include "advice/paths.hpp"
#include "advice/report.hpp"

// The rules of advice. rules.cpp lists them.
namespace sluice::advice {

void leading_wildcard(const Paths& paths, Report& report);
void function_on_column(const Paths& paths, Report& report);
void implicit_conversion(const Paths& paths, Report& report);
void or_across_columns(const Paths& paths, Report& report);
void only_negative_filters(const Paths& paths, Report& report);
void missing_index(const Paths& paths, Report& report);
void index_first_column(const Paths& paths, Report& report);

void select_star(const Paths& paths, Report& report);
void unbounded_read(const Paths& paths, Report& report);
void deep_offset(const Paths& paths, Report& report);
void limit_without_order(const Paths& paths, Report& report);
void random_order(const Paths& paths, Report& report);
void union_without_all(const Paths& paths, Report& report);
void having_without_aggregate(const Paths& paths, Report& report);
void needless_distinct(const Paths& paths, Report& report);

void cartesian_join(const Paths& paths, Report& report);
void too_many_joins(const Paths& paths, Report& report);
void not_in_subquery(const Paths& paths, Report& report);
void correlated_subquery(const Paths& paths, Report& report);
void count_as_exists(const Paths& paths, Report& report);
void huge_in_list(const Paths& paths, Report& report);

/// How much it matters that all of an item's rows are read.
Severity weight_of(const Analysis& analysis, Index item);

/// "track (about 3500 rows)", or only its name.
std::string sized_name(const Analysis& analysis, Index item);

}  // namespace sluice::advice
