#pragma once

#include <array>
#include <string>
#include <string_view>

#include "trial.hpp"

namespace sluice::kit {

// Each returns a remark, usually empty, if it passes.

// reading.cpp
std::string check_connect(const Trial&);
std::string check_values(const Trial&);
std::string check_types(const Trial&);
std::string check_parameters(const Trial&);
std::string check_batches(const Trial&);
std::string check_early_close(const Trial&);
std::string check_errors(const Trial&);
std::string check_one_statement(const Trial&);
std::string check_mid_result_error(const Trial&);
std::string check_streaming(const Trial&);
std::string check_session_state(const Trial&);

// writing.cpp
std::string make_table(const Trial&);
std::string check_transactions(const Trial&);
std::string check_reset(const Trial&);
std::string check_read_only(const Trial&);
std::string drop_table(const Trial&);

// catalog.cpp
std::string check_catalog(const Trial&);
std::string check_keys(const Trial&);

// stopping.cpp
std::string check_cancel(const Trial&);
std::string check_sever(const Trial&);
std::string check_killed(const Trial&);

struct Check {
  std::string_view name;
  std::string (*run)(const Trial&);
  /// The others depend on it, so it runs whichever were chosen.
  bool always = false;
};

/// In the order in which they run.
inline constexpr auto checks = std::to_array<Check>({
    {"connect", check_connect, true},
    {"values", check_values},
    {"types", check_types},
    {"parameters", check_parameters},
    {"batches", check_batches},
    {"early-close", check_early_close},
    {"errors", check_errors},
    {"one-statement", check_one_statement},
    {"mid-result-error", check_mid_result_error},
    {"streaming", check_streaming},
    {"session-state", check_session_state},
    {"create-table", make_table, true},
    {"catalog", check_catalog},
    {"keys", check_keys},
    {"transactions", check_transactions},
    {"reset", check_reset},
    {"read-only", check_read_only},
    {"drop-table", drop_table, true},
    {"cancel", check_cancel},
    {"sever", check_sever},
    {"killed", check_killed},
});

}  // namespace sluice::kit
