// The SQL that differs from engine to engine. What is null cannot be said to that engine.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::kit {

/// An expression, and the cell that it must come back as.
struct Sample {
  std::string sql;
  std::int32_t kind;
  std::string text;
};

struct Engine {
  /// False if the SQL is only a guess, so that the engine's refusing it says nothing about the driver.
  bool known = true;
  bool has_read_only_mode = true;
  bool streams = true;           ///< It can send rows before it has made them all.
  bool has_values_table = true;  ///< `FROM (VALUES (0)) AS t (n)`
  const char* text_type = "VARCHAR(200)";
  const char* integer_type = "BIGINT";
  const char* truth_parameter = "CAST(? AS BOOLEAN)";
  std::vector<Sample> samples{};
  const char* fails_at_zero = "1 / ({})";

  /// It runs for a minute or more. If null, the kit counts a huge join.
  const char* sleep = nullptr;
  const char* find_sessions = nullptr;  ///< The ids of the others that are running a statement with {} in it.
  const char* kill_session = nullptr;

  const char* leave_state = nullptr;  ///< Something that outlasts a rollback, under the name {}.
  const char* count_state = nullptr;

  /// A query for one row.
  std::string select(std::string_view columns) const;
  /// A query for 10^digits rows. In `columns`, {0} is the row's number, from 0.
  std::string select_many(int digits, std::string_view columns) const;
  /// The statement has `mark` in it.
  std::string slow(std::string_view mark) const;
};

const Engine& engine_for(std::string_view engine, std::string_view dialect);

/// Puts `value` in a template from the table.
std::string filled(std::string_view sql, std::string_view value);

}  // namespace sluice::kit
