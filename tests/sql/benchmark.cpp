#include <benchmark/benchmark.h>

#include "sql/support.hpp"

namespace sluice::sql {
namespace {

constexpr std::string_view one_row = "SELECT id, name, email FROM customer WHERE id = 42";
constexpr std::string_view report =
    "SELECT c.name, count(*) AS orders, sum(o.total) AS spent FROM customer c JOIN invoice o ON "
    "o.customer_id = c.id "
    "WHERE o.created_at >= '2024-01-01' AND c.country IN ('DE', 'FR') GROUP BY c.name ORDER BY spent DESC "
    "LIMIT 20";

void parse_only(benchmark::State& state, const char* dialect, std::string_view sql) {
  const Syntax syntax = syntax_of(dialect);
  while (state.KeepRunning()) benchmark::DoNotOptimize(parse(sql, syntax));
}

void parse_and_guard(benchmark::State& state, const char* dialect, std::string_view sql) {
  const Syntax syntax = syntax_of(dialect);
  while (state.KeepRunning()) guard_read(parse(sql, syntax));
}

/// `start`, then `link` until the statement has the size that the run names.
void chain(benchmark::State& state, std::string_view start, std::string_view link) {
  const auto size = static_cast<std::size_t>(state.range(0));
  const std::string sql = std::string(start) + repeated(link, (size - start.size()) / link.size());
  while (state.KeepRunning()) guard_read(parse(sql, postgres));
  state.SetBytesProcessed(state.iterations() * state.range(0));
}

void sizes(benchmark::internal::Benchmark* run) {
  run->Arg(max_sql_bytes / 16)->Arg(max_sql_bytes)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(parse_only, postgres_one_row, "postgres", one_row);
BENCHMARK_CAPTURE(parse_only, postgres_report, "postgres", report);
BENCHMARK_CAPTURE(parse_only, mysql_report, "mysql", report);
BENCHMARK_CAPTURE(parse_only, sqlite_report, "sqlite", report);
BENCHMARK_CAPTURE(parse_and_guard, postgres_one_row, "postgres", one_row);
BENCHMARK_CAPTURE(parse_and_guard, postgres_report, "postgres", report);
BENCHMARK_CAPTURE(chain, sums, "SELECT 1", "+1")->Apply(sizes);
BENCHMARK_CAPTURE(chain, unions, "SELECT 1", " UNION ALL SELECT t.a FROM t")->Apply(sizes);
BENCHMARK_CAPTURE(chain, joins, "SELECT 1 FROM t", " JOIN t ON t.a")->Apply(sizes);

}  // namespace
}  // namespace sluice::sql

BENCHMARK_MAIN();
