#include "connection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>

namespace sluice::kit {
namespace {

/// driver.h says "about a megabyte".
constexpr std::size_t most_batch_bytes = std::size_t{2} << 20;

constexpr std::array dialects = {"postgres", "mysql", "mariadb", "sqlite", "duckdb", "standard"};

std::string numbered(std::string_view sql) {
  std::string result;
  int count = 0;
  for (const char c : sql) result += c == '?' ? fmt::format("${}", ++count) : std::string(1, c);
  return result;
}

template <std::size_t size>
bool ends_in_nul(const char (&field)[size]) {
  return strnlen(field, size) < size;
}

}  // namespace

Connection::Connection(const Trial& trial, Login login) : trial_(trial), driver_(trial.driver) {
  const Options& options = trial.options;
  const std::string folder = std::filesystem::current_path();
  const auto milliseconds = [](std::chrono::milliseconds time) {
    return static_cast<std::uint32_t>(time.count());
  };
  sluice_login facts{};
  facts.struct_size = sizeof facts;
  facts.url = sdk::text(options.url);
  facts.user = sdk::text(options.user);
  facts.password = sdk::text(options.password);
  facts.base_dir = sdk::text(folder);
  facts.connect_timeout_ms = milliseconds(trial.patience());
  // Later than any check waits, so that the server's own limit cannot pass for a cancel.
  facts.statement_limit_ms = milliseconds(options.timeout);
  facts.writable = login == Login::writable && driver_.begin;
  facts.driver_path = sdk::text(options.driver_path);
  facts.driver_class = sdk::text(options.driver_class);

  sluice_error error{};
  error.struct_size = sizeof error;
  settle(driver_.connect(&facts, &handle_, &error), error);
  try {
    describe();
  } catch (...) {
    driver_.disconnect(handle_);
    throw;
  }
}

void Connection::describe() {
  sluice_session session{};
  session.struct_size = sizeof session;
  call(driver_.describe, &session);
  const std::string_view name = sdk::view(session.engine), dialect = sdk::view(session.dialect);
  require(!name.empty(), "`describe` names no engine");
  require(std::ranges::count(dialects, dialect) > 0,
          fmt::format("`describe` gives the dialect '{}', which driver.h does not list", dialect));
  engine_ = &engine_for(name, dialect);
  description_ = fmt::format("{} {}, dialect {}", name, sdk::view(session.version), dialect);
  flags_ = session.flags;
}

void Connection::settle(sluice_status status, const sluice_error& error) {
  if (status == SLUICE_OK) return;
  require(status == SLUICE_FAILED, fmt::format("a call returned the status {}", status));
  require(ends_in_nul(error.message) && ends_in_nul(error.hint) && ends_in_nul(error.sqlstate),
          "a string of an error does not end in NUL");
  require(error.message[0] != '\0', "a call failed without a message");
  throw Refusal{error.kind, error.message};
}

std::vector<std::string> Connection::execute(std::string_view sql, const Parameters& parameters,
                                             std::uint64_t rows_wanted) {
  // Bad SQL follows the text, where a careless driver would expect NUL.
  const std::string text = (flags_ & SLUICE_NUMBERED_PARAMETERS ? numbered(sql) : std::string(sql)) + " (";
  sluice_request request = sdk::request(std::string_view(text).substr(0, text.size() - 2), parameters);
  request.rows_wanted = rows_wanted;
  try {
    call(driver_.execute, &request, &width_);
  } catch (Refusal& refusal) {
    refusal.may_be_the_sql = !engine_->known && refusal.kind != SLUICE_ERROR_BROKEN;
    throw;
  }
  std::vector<std::string> names(width_);
  for (std::size_t i = 0; i < width_; ++i) names[i] = sdk::view(driver_.column_name(handle_, i));
  return names;
}

Rows Connection::fetch() {
  sluice_batch batch{};
  batch.struct_size = sizeof batch;
  call(driver_.fetch, &batch);
  Rows rows(batch.row_count);
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < batch.row_count * width_; ++i) {
    const sluice_value& cell = batch.cells[i];
    const bool is_null = cell.kind == SLUICE_NULL;
    rows[i / width_].push_back({cell.kind, std::string(is_null ? "" : sdk::view(cell))});
    if (i >= width_ && !is_null) bytes += cell.size;
  }
  if (bytes > most_batch_bytes) {
    throw Verdict{Outcome::failed, fmt::format("a batch holds {} bytes, far more than a megabyte", bytes)};
  }
  return rows;
}

Rows Connection::rest() {
  Rows rows;
  try {
    for (Rows batch = fetch(); !batch.empty(); batch = fetch()) {
      std::ranges::move(batch, std::back_inserter(rows));
    }
  } catch (Refusal& refusal) {
    if (refusal.kind != SLUICE_ERROR_BROKEN) finish();
    throw;
  }
  finish();
  return rows;
}

Rows Connection::run(std::string_view sql, const Parameters& parameters) {
  execute(sql, parameters);
  return rest();
}

Rows Connection::ask(std::string_view sql, const Parameters& parameters) {
  Rows rows;
  const auto refusal = refusal_from([&] { rows = run(sql, parameters); });
  if (!refusal || refusal->kind != SLUICE_ERROR_BROKEN) reset();
  if (refusal) throw Refusal(*refusal);
  return rows;
}

Cell Connection::ask_one(std::string_view sql, const Parameters& parameters) {
  const Rows rows = ask(sql, parameters);
  require(rows.size() == 1 && width_ == 1,
          fmt::format("{} rows of {} columns came, not one cell, from: {:.200}", rows.size(), width_, sql));
  return rows[0][0];
}

std::optional<Refusal> Connection::refusal_of(std::string_view sql) {
  auto refusal = refusal_from([&] { ask(sql); });
  if (refusal && refusal->kind == SLUICE_ERROR_BROKEN) {
    throw Verdict{Outcome::failed, "a statement's error ended the connection: " + refusal->message};
  }
  return refusal;
}

Rows Connection::look_up(std::int32_t subject, std::size_t width, std::string_view name) {
  const sluice_text names = sdk::text(name);
  const sluice_lookup lookup{sizeof lookup, subject, {}, &names, name.empty() ? 0U : 1U};
  call(driver_.lookup, &lookup, &width_);
  for (std::size_t column = 0; column < width_; ++column) driver_.column_name(handle_, column);
  Rows rows = rest();
  reset();
  for (Row& row : rows) row.resize(width, {SLUICE_NULL, ""});
  return rows;
}

std::string Connection::column_type(std::size_t column) {
  sluice_text type{};
  call(driver_.column_type, column, &type);
  return std::string(sdk::view(type));
}

void Connection::require_usable(std::string_view after) {
  const std::string sql = engine_->select("4242");
  const auto refusal = refusal_from([&] {
    require(ask_one(sql).text == "4242",
            fmt::format("after {}, the next statement gave a wrong answer", after));
  });
  if (!refusal) return;
  if (refusal->may_be_the_sql) Connection(trial_).ask(sql);  // If so, this throws.
  throw Verdict{Outcome::failed,
                fmt::format("after {}, the next statement failed: {}", after, refusal->message)};
}

}  // namespace sluice::kit
