#include "engines.hpp"

#include <fmt/core.h>
#include <sluice/driver.h>

namespace sluice::kit {
namespace {

const std::string some_bytes("\x00\xff\x27\x5c", 4);

const Sample exact_decimal{"CAST('12345678901234567890.123456789' AS DECIMAL(29, 9))", SLUICE_NUMBER,
                           "12345678901234567890.123456789"};
const Sample exact_double{"CAST(0.30000000000000004e0 AS DOUBLE PRECISION)", SLUICE_NUMBER,
                          "0.30000000000000004"};
const Sample bare_double{"0.30000000000000004e0", SLUICE_NUMBER, exact_double.text};
const Sample leap_day{"DATE '2024-02-29'", SLUICE_TEXT, "2024-02-29"};
const Sample microseconds{"TIMESTAMP '2024-03-31 02:30:00.123456'", SLUICE_TEXT,
                          "2024-03-31 02:30:00.123456"};
const Sample yes{"TRUE", SLUICE_BOOLEAN, "true"};
const Sample no{"FALSE", SLUICE_BOOLEAN, "false"};
const Sample hex_literal{"X'00ff275c'", SLUICE_BINARY, some_bytes};
const Sample long_text{"REPEAT('é', 100000)", SLUICE_TEXT, [] {
                         std::string text;
                         for (int i = 0; i < 100000; ++i) text += "é";
                         return text;
                       }()};

const Engine postgres{
    .samples = {exact_decimal, exact_double, leap_day, microseconds, yes, no, long_text,
                Sample{"decode('00ff275c', 'hex')", SLUICE_BINARY, some_bytes}},
    .sleep = "pg_sleep(60)",
    .find_sessions =
        "SELECT pid FROM pg_stat_activity "
        "WHERE state = 'active' AND query LIKE '%{}%' AND pid <> pg_backend_pid()",
    .kill_session = "SELECT pg_terminate_backend({})",
    .leave_state = "SELECT pg_advisory_lock(0, hashtext('{}') & 2147483647)",
    .count_state =
        "SELECT count(*) FROM pg_locks "
        "WHERE locktype = 'advisory' AND objid = (hashtext('{}') & 2147483647)::oid",
};

const Engine mysql{
    .has_values_table = false,
    .text_type = "CHAR",
    .integer_type = "SIGNED",
    .truth_parameter = "?",
    .samples = {exact_decimal, bare_double, leap_day, microseconds, hex_literal, long_text,
                Sample{"18446744073709551615", SLUICE_NUMBER, "18446744073709551615"}},
    .fails_at_zero = "EXP(1000 * (({}) = 0))",
    .sleep = "SLEEP(60)",
    .find_sessions =
        "SELECT id FROM information_schema.processlist WHERE info LIKE '%{}%' AND id <> CONNECTION_ID()",
    .kill_session = "KILL CONNECTION {}",
    .leave_state = "SELECT @{} := 1",
    .count_state = "SELECT @{} IS NOT NULL",
};

const Engine sqlite{
    .has_values_table = false,
    .truth_parameter = "?",
    .samples = {bare_double, hex_literal,
                Sample{"replace(hex(zeroblob(100000)), '00', 'é')", SLUICE_TEXT, long_text.text}},
    .fails_at_zero = "abs(-9223372036854775807 - (({}) = 0))",
    .leave_state = "PRAGMA case_sensitive_like = 1",
    .count_state = "SELECT 'a' NOT LIKE 'A'",
};

const Engine duckdb{
    .samples = {exact_decimal, exact_double, leap_day, microseconds, yes, no, long_text,
                Sample{"unhex('00ff275c')", SLUICE_BINARY, some_bytes}},
    .fails_at_zero = "CASE WHEN ({}) = 0 THEN error('as planned') END",
    .leave_state = "EXPLAIN ANALYZE SET VARIABLE {} = 1",
    .count_state = "SELECT count(getvariable('{}'))",
};

const std::vector<Sample> standard_samples = {exact_decimal, exact_double, leap_day,   microseconds,
                                              yes,           no,           hex_literal};

const Engine h2{
    .has_read_only_mode = false,
    .streams = false,
    .samples = standard_samples,
    .leave_state = "SELECT SET(@{}, 1)",
    .count_state = "SELECT COUNT(@{})",
};

const Engine hsqldb{.streams = false, .samples = standard_samples};

const Engine standard{
    .known = false, .has_read_only_mode = false, .streams = false, .samples = standard_samples};

/// By the start of the engine's name, or else by the dialect.
const std::pair<std::string_view, const Engine*> engines[] = {
    {"DuckDB", &duckdb}, {"H2", &h2},         {"HSQL", &hsqldb},   {"postgres", &postgres},
    {"mysql", &mysql},   {"mariadb", &mysql}, {"sqlite", &sqlite},
};

/// A table of the numbers below `count`, in the column `n`.
std::string counting(const Engine& engine, int count, std::string_view alias) {
  std::string rows = engine.has_values_table ? "VALUES (0)" : "SELECT 0 AS n";
  for (int n = 1; n < count; ++n) {
    rows += engine.has_values_table ? fmt::format(", ({})", n) : fmt::format(" UNION ALL SELECT {}", n);
  }
  return fmt::format("({}) AS {}{}", rows, alias, engine.has_values_table ? " (n)" : "");
}

}  // namespace

std::string Engine::select(std::string_view columns) const {
  return fmt::format("SELECT {} FROM {}", columns, counting(*this, 1, "d"));
}

std::string Engine::select_many(int digits, std::string_view columns) const {
  std::string number = "d0.n", tables = counting(*this, 10, "d0");
  for (int digit = 1; digit < digits; ++digit) {
    const std::string alias = fmt::format("d{}", digit);
    number = fmt::format("({}) * 10 + {}.n", number, alias);
    tables += ", " + counting(*this, 10, alias);
  }
  return fmt::format("SELECT {} FROM {}", filled(columns, number), tables);
}

/// MySQL takes an interrupted SLEEP for a success unless there is more to do, so there are many rows.
std::string Engine::slow(std::string_view mark) const {
  if (sleep) return select_many(1, fmt::format("{} AS {}", sleep, mark));
  std::string sum = "d0.n";
  constexpr int digits = 12;
  for (int digit = 1; digit < digits; ++digit) sum += fmt::format(" + d{}.n", digit);
  return select_many(digits, fmt::format("MAX({}) AS {}", sum, mark));
}

const Engine& engine_for(std::string_view engine, std::string_view dialect) {
  for (const auto& [name, entry] : engines) {
    if (engine.starts_with(name) || dialect == name) return *entry;
  }
  return standard;
}

std::string filled(std::string_view sql, std::string_view value) {
  return fmt::format(fmt::runtime(sql), value);
}

}  // namespace sluice::kit
