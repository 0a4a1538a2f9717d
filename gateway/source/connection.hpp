#pragma once

#include <sluice/driver.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace sluice::source {

using Cell = sluice_value;

/// See sluice_session.
struct Session {
  std::string engine, version, dialect, catalog, schema;
  std::string quote;
  std::uint32_t version_number = 0;
  std::uint32_t flags = 0;
  std::string explain{}, explain_analyze{};

  bool has(std::uint32_t flag) const { return (flags & flag) != 0; }
};

/// A failure that a driver reported.
class DatabaseError : public Error {
 public:
  explicit DatabaseError(const sluice_error& error);

  /// SLUICE_ERROR_...
  std::int32_t kind() const { return kind_; }

  /// Empty if the engine has none.
  std::string_view sqlstate() const { return sqlstate_.data(); }

  /// Zero if the engine has none.
  std::int32_t vendor_code() const { return vendor_code_; }

  /// The parts of `what()` that are the engine's own words.
  std::string_view message() const { return std::string_view(what()).substr(0, message_size_); }
  std::string_view hint() const { return std::string_view(what()).substr(hint_start_); }

 private:
  std::int32_t kind_, vendor_code_;
  std::size_t message_size_, hint_start_;
  std::array<char, sizeof sluice_error::sqlstate> sqlstate_{};
};

/// Owns a driver's connection. Its members are the functions of driver.h, and throw DatabaseError.
class Connection {
 public:
  Connection(const sluice_driver& driver, const sluice_login& login);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { driver_.disconnect(handle_); }

  void describe();
  const std::shared_ptr<const Session>& session() const { return session_; }

  /// These two return the names of the columns.
  std::vector<std::string> execute(const sluice_request& request);
  std::vector<std::string> lookup(const sluice_lookup& lookup);

  sluice_batch fetch();
  void finish();
  std::string column_type(std::size_t column);
  std::string notices();
  void reset();
  void ping();
  void begin();
  void commit();
  std::optional<std::uint64_t> rows_changed();

  /// These two are safe from any thread.
  void cancel() const;
  void sever() const;

  bool broken() const { return broken_; }
  void mark_broken() { broken_ = true; }

 private:
  void call(auto function, auto... arguments);
  std::vector<std::string> column_names(std::size_t count);

  const sluice_driver& driver_;
  sluice_connection* handle_ = nullptr;
  std::shared_ptr<const Session> session_;
  sluice_error error_{};
  bool broken_ = false;
};

}  // namespace sluice::source
