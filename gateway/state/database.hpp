#pragma once

#include <array>
#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "config/settings.hpp"
#include "source/source.hpp"
#include "state/engines.hpp"
#include "state/entry.hpp"

namespace sluice::state {

/// A statement's parameter. It does not own a text, and an empty text is NULL.
class Value {
 public:
  Value() = default;
  Value(std::string_view text) : text_(text) {}
  Value(const std::string& text) : text_(text) {}
  Value(std::int64_t number);
  Value(Moment time) : Value(time.time_since_epoch().count()) {}
  Value(std::optional<std::uint64_t> count)
      : Value(count ? Value(static_cast<std::int64_t>(*count)) : Value()) {}

  source::Cell cell() const;

 private:
  std::string_view text_;
  std::array<char, 20> digits_{};
  std::uint8_t digit_count_ = 0;
};

using Values = std::vector<Value>;

/// NULL is an empty text.
using Row = std::vector<std::string>;

/// 0 for NULL.
std::int64_t number_in(std::string_view text);
Moment moment_in(std::string_view text);
std::optional<std::uint64_t> count_in(std::string_view text);

/// Runs statements in which each `?` is a placeholder.
class Queries {
 public:
  explicit Queries(source::Lease& lease) : lease_(lease) {}

  std::vector<Row> rows(std::string_view sql, const Values& values = {});

  /// The first cell, or an empty text.
  std::string text(std::string_view sql, const Values& values = {});

  /// Returns how many rows were changed.
  std::uint64_t change(std::string_view sql, const Values& values = {});

  /// A semicolon ends each statement.
  void script(std::string_view statements);

 private:
  source::Rows run(std::string_view sql, const Values& values);

  source::Lease& lease_;
};

/// The state database, reached through a driver like any other. It is created, or brought up to date, when it
/// is first used. Safe from any thread.
class Database {
 public:
  using Work = std::function<void(Queries&)>;

  Database(config::StateSettings settings, std::shared_ptr<source::Drivers> drivers);

  const config::StateSettings& settings() const { return settings_; }
  const Engine& engine() const { return engine_; }

  /// It is made if it is missing. Throws an Error.
  std::filesystem::path folder() const;

  /// These two wait, a few seconds at most, and throw an Error. Readers have connections of their own, and
  /// never hold up a writer. What `write` does is one transaction, which is on disk when it returns.
  void read(const Work& work);
  void write(const Work& work);

  static constexpr std::size_t readers = 2;

 private:
  void open();
  source::Source& pool(bool writing);
  void run(bool writing, const Work& work);
  void perform(bool writing, const Work& work);

  const config::StateSettings settings_;
  const Engine& engine_;
  const std::shared_ptr<source::Drivers> drivers_;
  /// A failure clears it: the file may have been removed, or the database replaced.
  std::atomic<bool> is_open_ = false;
  std::mutex mutex_;
  std::optional<source::Source> writers_, readers_;
};

}  // namespace sluice::state
