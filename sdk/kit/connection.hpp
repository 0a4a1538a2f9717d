// Calls a driver in the order that driver.h lays down, and holds each answer to the rules that apply to all.
#pragma once

#include <cstdint>
#include <optional>
#include <sluice/driver.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "engines.hpp"
#include "trial.hpp"

namespace sluice::kit {

/// A call returned SLUICE_FAILED.
struct Refusal {
  std::int32_t kind;
  std::string message;
  bool may_be_the_sql = false;  ///< The statement was a guess at an engine that the kit does not know.
};

struct Cell {
  std::int32_t kind;
  std::string text;

  bool is_true() const { return text.find_first_of("tT1") == 0; }
};

using Row = std::vector<Cell>;
using Rows = std::vector<Row>;
using Parameters = std::vector<sluice_value>;

enum class Login { read_only, writable };

class Connection {
 public:
  /// A driver that cannot write gets a read-only login either way.
  explicit Connection(const Trial& trial, Login login = Login::writable);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { driver_.disconnect(handle_); }

  const Engine& engine() const { return *engine_; }
  const std::string& description() const { return description_; }
  std::uint32_t flags() const { return flags_; }

  /// Returns the names of the columns. Placeholders are written `?`.
  std::vector<std::string> execute(std::string_view sql, const Parameters& parameters = {},
                                   std::uint64_t rows_wanted = UINT64_MAX);
  /// Empty at the end.
  Rows fetch();
  void finish() { call(driver_.finish); }
  /// Fetches what is left, and finishes even if that fails.
  Rows rest();

  /// Runs a statement to its end.
  Rows run(std::string_view sql, const Parameters& parameters = {});
  /// Runs a statement as a caller of its own would: `reset` follows, whether it fails or not.
  Rows ask(std::string_view sql, const Parameters& parameters = {});
  /// The same, for a result of one cell.
  Cell ask_one(std::string_view sql, const Parameters& parameters = {});
  /// The same, for a statement that ought to fail.
  std::optional<Refusal> refusal_of(std::string_view sql);
  /// The same, for the catalog. Rows are filled up with NULL to `width` columns.
  Rows look_up(std::int32_t subject, std::size_t width, std::string_view name = {});

  std::string column_type(std::size_t column);
  void reset() { call(driver_.reset); }
  void ping() { call(driver_.ping); }
  void cancel() const { driver_.cancel(handle_); }
  void sever() const { driver_.sever(handle_); }
  void begin() { call(driver_.begin); }
  void commit() { call(driver_.commit); }
  std::int64_t rows_changed() const { return driver_.rows_changed(handle_); }

  /// Fails the check unless the next caller is served properly.
  void require_usable(std::string_view after);

 private:
  template <typename Function, typename... Arguments>
  void call(Function function, Arguments... arguments) {
    sluice_error error{};
    error.struct_size = sizeof error;
    settle(function(handle_, arguments..., &error), error);
  }

  static void settle(sluice_status status, const sluice_error& error);
  void describe();

  const Trial& trial_;
  const sluice_driver& driver_;
  sluice_connection* handle_ = nullptr;
  const Engine* engine_ = nullptr;
  std::string description_;
  std::uint32_t flags_ = 0;
  std::size_t width_ = 0;
};

/// What `action` throws, if the driver refuses it.
std::optional<Refusal> refusal_from(const auto& action) {
  try {
    action();
    return std::nullopt;
  } catch (Refusal& refusal) {
    return std::move(refusal);
  }
}

}  // namespace sluice::kit
