#pragma once

#include <duckdb.h>

#include <sluice/driver.hpp>
#include <string>
#include <string_view>
#include <utility>

namespace sluice::duck {

/// Owns one of DuckDB's handles, which are made and freed through a pointer to them.
template <typename Raw, void (*release)(Raw*)>
class Handle {
 public:
  explicit Handle(Raw raw = {}) : raw_(raw) {}
  Handle(Handle&& other) noexcept : raw_(std::exchange(other.raw_, {})) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(raw_, other.raw_);
    return *this;
  }
  ~Handle() { release(&raw_); }

  Raw get() const { return raw_; }
  Raw* address() { return &raw_; }

 private:
  Raw raw_;
};

using Chunk = Handle<duckdb_data_chunk, duckdb_destroy_data_chunk>;
using Link = Handle<duckdb_connection, duckdb_disconnect>;
using Prepared = Handle<duckdb_prepared_statement, duckdb_destroy_prepare>;
using Result = Handle<duckdb_result, duckdb_destroy_result>;
using Type = Handle<duckdb_logical_type, duckdb_destroy_logical_type>;

/// DuckDB's errors have no numbers, so their kind is told by their text.
sdk::Failure failure(const char* message);

/// Runs statements of the driver's own.
Result run(const Link& link, const std::string& sql);

/// A string constant.
std::string literal(std::string_view text);

/// A VARCHAR or BLOB in a vector.
std::string_view string_at(duckdb_vector vector, idx_t row);

}  // namespace sluice::duck
