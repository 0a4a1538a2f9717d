#pragma once

#include <sql.h>
#include <sqlext.h>

#include <sluice/driver.hpp>
#include <string>
#include <vector>

namespace sluice::odbc {

using WideText = std::vector<SQLWCHAR>;

/// It ends in a NUL, which `size` counts.
WideText widened(std::string_view text);
void append_narrowed(std::string& out, std::span<const SQLWCHAR> text);

/// ODBC passes a number where it declares a pointer.
inline SQLPOINTER attribute(SQLULEN number) {
  return reinterpret_cast<SQLPOINTER>(number);  // NOLINT(performance-no-int-to-ptr)
}

/// An environment, a connection or a statement.
class Handle {
 public:
  /// A `wide` one is spoken to in UTF-16, and any other in UTF-8.
  Handle(SQLSMALLINT type, SQLHANDLE parent, bool wide);
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { SQLFreeHandle(type_, handle_); }

  SQLHANDLE get() const { return handle_; }
  bool is_wide() const { return wide_; }

  /// What the last call on it reported.
  std::vector<sdk::Failure> diagnostics() const;

  /// Throws if `status` is an error. False if it is SQL_NO_DATA.
  bool check(SQLRETURN status) const;

  /// The text that `get(buffer, its size in bytes)` writes, in the handle's kind of character.
  std::string text_from(const auto& get) const {
    constexpr SQLSMALLINT bytes = 4096;
    SQLWCHAR buffer[bytes / sizeof(SQLWCHAR) + 1] = {};
    if (!SQL_SUCCEEDED(get(buffer, bytes))) return {};
    if (!wide_) return reinterpret_cast<const char*>(buffer);
    std::size_t size = 0;
    while (buffer[size] != 0) ++size;
    std::string text;
    append_narrowed(text, {buffer, size});
    return text;
  }

 private:
  const SQLSMALLINT type_;
  const bool wide_;
  SQLHANDLE handle_ = nullptr;
};

}  // namespace sluice::odbc
