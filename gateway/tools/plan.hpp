#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "access/shapes.hpp"

// The parts of explain.
namespace sluice::tools {

// plan_forms.cpp

/// What goes before a query; see sluice_session.
struct PlanForm {
  std::string explain, explain_analyze;
};

/// The driver's own, unless it has none or `dialect` names another. Throws Error `dialect_unsupported`.
PlanForm plan_form(const source::Session& session, std::string_view dialect);

/// What any engine's plan comes down to.
struct PlanStep {
  std::size_t depth = 0;
  std::string operation;                  ///< The engine's words, without any name or value.
  std::string table{}, alias{}, index{};  ///< As far as the plan names them.
  std::string figures{};                  ///< Costs, rows and times.
  std::uint64_t table_rows = 0;           ///< If the plan tells how many rows a full scan reads.
  bool reads_all = false, sorts = false, gathers = false;
};

struct Plan {
  std::vector<std::string> lines;  ///< As the engine gave it.
  std::vector<PlanStep> steps;     ///< None if its layout is unfamiliar.
  bool whole = true;
};

/// Reads and closes the result.
Plan read_plan(source::Rows& rows);

// plan_hints.cpp

using StatementShapes = std::vector<std::optional<access::VisibleShape>>;

/// The steps, with no name but those of the statement's tables and their visible indexes.
std::vector<std::string> plan_outline(const Plan& plan, const sql::Statement& statement,
                                      const StatementShapes& shapes);

/// What is costly in the plan, each with the CREATE INDEX that would help, if there is one.
std::vector<std::string> plan_hints(const Plan& plan, const sql::Statement& statement,
                                    const StatementShapes& shapes);

}  // namespace sluice::tools
