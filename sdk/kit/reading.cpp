// The checks that need no table.
#include <fmt/format.h>

#include <array>

#include "checks.hpp"
#include "connection.hpp"

namespace sluice::kit {
namespace {

const std::string awkward_text = " naïve \"日本語\" 😀,\n\tend ";

std::string shown(std::int32_t kind, std::string_view text) {
  constexpr std::array kinds = {"NULL", "text", "number", "boolean", "binary"};
  if (kind < 0 || kind >= std::ssize(kinds)) return fmt::format("a cell of the unknown kind {}", kind);
  if (kind == SLUICE_NULL) return kinds[0];
  return fmt::format("the {} {:?} ({} bytes)", kinds.at(static_cast<std::size_t>(kind)), text.substr(0, 60),
                     text.size());
}

bool matches(const Cell& cell, const Sample& sample) {
  // PostgreSQL's own text for bytes.
  if (sample.kind == SLUICE_BINARY && cell.kind == SLUICE_TEXT) {
    std::string hex = "\\x";
    for (const unsigned char byte : sample.text) hex += fmt::format("{:02x}", byte);
    return cell.text == hex;
  }
  if (cell.kind != sample.kind) return false;
  if (cell.kind == SLUICE_BOOLEAN) return cell.is_true() == (sample.text == "true");
  return cell.text == sample.text || (cell.kind == SLUICE_NUMBER && cell.text == sample.text + "E0");
}

void require_match(std::string_view what, const Cell& cell, const Sample& sample) {
  require(matches(cell, sample), fmt::format("{:?} came back as {}, not {}", what,
                                             shown(cell.kind, cell.text), shown(sample.kind, sample.text)));
}

std::string padding(std::size_t size) {
  return '\'' + std::string(size, 'x') + '\'';
}

/// Runs a statement that fails some megabytes into its result, and returns how many rows came first.
std::size_t rows_before_error(Connection& connection) {
  const Engine& engine = connection.engine();
  const std::string columns = padding(100) + ", " + filled(engine.fails_at_zero, "{0} - 55555");
  std::size_t count = 0;
  bool started = false;
  const auto refusal = refusal_from([&] {
    connection.execute(engine.select_many(5, columns));
    started = true;
    while (const std::size_t more = connection.fetch().size()) count += more;
  });
  require(refusal || !engine.known,
          fmt::format("a result that fails part-way ended after {} rows with no error", count));
  if (!refusal) throw Verdict{Outcome::not_tried, "the engine takes a division by zero for no error"};
  require(refusal->kind != SLUICE_ERROR_BROKEN, "the error ended the connection: " + refusal->message);
  if (started) connection.finish();
  connection.reset();
  connection.require_usable("an error in mid-result");
  return count;
}

}  // namespace

std::string check_connect(const Trial& trial) {
  Connection connection(trial);
  connection.ping();
  connection.reset();
  return fmt::format("{} ({}), for {}, on {}", trial.driver.name, trial.driver.version, trial.driver.schemes,
                     connection.description());
}

std::string check_values(const Trial& trial) {
  Connection connection(trial);
  const Engine& engine = connection.engine();
  std::vector<Sample> samples = {
      {"CAST(NULL AS CHAR(1))", SLUICE_NULL, ""},
      {"''", SLUICE_TEXT, ""},
      {"'NULL'", SLUICE_TEXT, "NULL"},
      {"'007'", SLUICE_TEXT, "007"},
      {'\'' + awkward_text + '\'', SLUICE_TEXT, awkward_text},
      {"0", SLUICE_NUMBER, "0"},
      {"9223372036854775807", SLUICE_NUMBER, "9223372036854775807"},
      {"-9007199254740993", SLUICE_NUMBER, "-9007199254740993"},
  };
  samples.insert(samples.end(), engine.samples.begin(), engine.samples.end());
  std::vector<std::string> refused;
  for (const Sample& sample : samples) {
    try {
      require_match(sample.sql, connection.ask_one(engine.select(sample.sql)), sample);
    } catch (const Refusal& refusal) {
      if (!refusal.may_be_the_sql) throw;
      refused.push_back(sample.sql);
    }
  }

  const auto names = connection.execute(engine.select(R"(1 AS "Größe", 2 AS "a b")") + " WHERE 1 = 0");
  require(names == std::vector<std::string>{"Größe", "a b"},
          fmt::format("the columns Größe and a b came back as: {}", fmt::join(names, ", ")));
  require(connection.rest().empty(), "an empty result has rows");
  if (refused.empty()) return "";
  throw Verdict{Outcome::not_tried,
                fmt::format("all is right but what the engine refuses: {}", fmt::join(refused, "; "))};
}

std::string check_types(const Trial& trial) {
  if (!trial.driver.column_type) throw Verdict{Outcome::unsupported, "the driver has no `column_type`"};
  Connection connection(trial);
  connection.run(connection.engine().select("1, 'a'"));
  const std::string number = connection.column_type(0), text = connection.column_type(1);
  require(!number.empty() && !text.empty() && number != text,
          fmt::format("the types of 1 and 'a' are given as '{}' and '{}'", number, text));
  return "";
}

std::string check_parameters(const Trial& trial) {
  Connection connection(trial);
  const Engine& engine = connection.engine();
  const std::string text = fmt::format("CAST(? AS {})", engine.text_type);
  const std::string integer = fmt::format("CAST(? AS {})", engine.integer_type);
  const std::string truth = fmt::format("CASE WHEN {} THEN 1 ELSE 0 END", engine.truth_parameter);
  const std::string hostile = "'); DROP TABLE x; -- \\' ? $1" + awkward_text;

  const std::pair<sluice_value, Sample> cases[] = {
      {sdk::value(hostile), {text, SLUICE_TEXT, hostile}},
      {sdk::value(std::string_view("ab").substr(0, 1)), {text, SLUICE_TEXT, "a"}},
      {sdk::value({}), {text, SLUICE_TEXT, ""}},
      {sdk::value({}, SLUICE_NULL), {text, SLUICE_NULL, ""}},
      {sdk::value("-9007199254740993", SLUICE_NUMBER), {integer, SLUICE_NUMBER, "-9007199254740993"}},
      {sdk::value("true", SLUICE_BOOLEAN), {truth, SLUICE_NUMBER, "1"}},
      {sdk::value("false", SLUICE_BOOLEAN), {truth, SLUICE_NUMBER, "0"}},
  };
  Parameters parameters;
  std::vector<std::string> columns;
  for (const auto& [parameter, sample] : cases) {
    parameters.push_back(parameter);
    columns.push_back(sample.sql);
  }
  const Rows rows = connection.ask(engine.select(fmt::to_string(fmt::join(columns, ", "))), parameters);
  require(rows.size() == 1 && rows[0].size() == columns.size(), "the result has the wrong shape");
  for (std::size_t i = 0; i < columns.size(); ++i) {
    require_match(fmt::format("parameter {}", i + 1), rows[0][i], cases[i].second);
  }
  return "";
}

std::string check_batches(const Trial& trial) {
  Connection connection(trial);
  constexpr std::size_t count = 10000, width = 500;
  const Rows rows =
      connection.ask(connection.engine().select_many(4, "{0}, " + padding(width)) + " ORDER BY 1");
  require(rows.size() == count, fmt::format("{} of {} rows came", rows.size(), count));
  for (std::size_t i = 0; i < count; ++i) {
    require(rows[i].size() == 2 && rows[i][0].text == std::to_string(i) &&
                rows[i][1].text == std::string(width, 'x'),
            fmt::format("row {} is damaged or out of order", i));
  }
  return "";
}

std::string check_early_close(const Trial& trial) {
  Connection connection(trial);
  const Engine& engine = connection.engine();
  const std::string many = engine.select_many(4, "{0}, " + padding(500));
  for (const std::uint64_t rows_wanted : {std::uint64_t{1}, UINT64_MAX}) {
    connection.execute(many, {}, rows_wanted);
    require(!connection.fetch().empty(), "a result ended before its first row");
    connection.finish();
    connection.require_usable("a result was closed early");
  }
  connection.execute(many);
  connection.finish();
  connection.reset();
  connection.require_usable("a result was closed unread");
  connection.execute(many);  // `disconnect` may come at any point.
  return "";
}

std::string check_errors(const Trial& trial) {
  Connection connection(trial);
  const Engine& engine = connection.engine();
  require(connection.refusal_of("SELECT FROM WHERE )").has_value(), "a syntax error was not reported");
  connection.require_usable("a syntax error");

  const std::pair<std::string, std::int32_t> mistakes[] = {
      {"SELECT 1 FROM " + trial.name + "_missing", SLUICE_ERROR_UNKNOWN_TABLE},
      {engine.select("missing_column"), SLUICE_ERROR_UNKNOWN_COLUMN},
  };
  bool all_told_apart = true;
  for (const auto& [sql, kind] : mistakes) {
    const auto refusal = connection.refusal_of(sql);
    require(refusal.has_value(), "no error came from: " + sql);
    all_told_apart &= refusal->kind == kind;
  }
  return all_told_apart ? "" : "an unknown table and an unknown column do not each have their own kind";
}

std::string check_one_statement(const Trial& trial) {
  Connection connection(trial);
  const std::string sql = connection.engine().select("1");
  require(connection.refusal_of(sql + "; " + sql).has_value(), "two statements were accepted as one");
  connection.require_usable("two statements were refused");
  return "";
}

std::string check_mid_result_error(const Trial& trial) {
  Connection connection(trial);
  if (rows_before_error(connection) > 0) return "";
  throw Verdict{Outcome::not_tried, "the error came before the first row"};
}

std::string check_streaming(const Trial& trial) {
  Connection connection(trial);
  if (rows_before_error(connection) > 0) return "";
  require(!connection.engine().streams, "the whole result is read before its first row is handed out");
  throw Verdict{Outcome::not_tried, "the engine may make a whole result before it sends a row"};
}

std::string check_session_state(const Trial& trial) {
  Connection connection(trial);
  const Engine& engine = connection.engine();
  if (!engine.leave_state) throw Verdict{Outcome::not_tried, "the kit knows no such state in this engine"};
  const std::string leave = filled(engine.leave_state, trial.name);
  const bool refused = connection.refusal_of(leave).has_value();
  require(connection.ask_one(filled(engine.count_state, trial.name)).text == "0",
          "the next caller still sees the effect of: " + leave);
  return refused ? "the driver refuses: " + leave : "";
}

}  // namespace sluice::kit
