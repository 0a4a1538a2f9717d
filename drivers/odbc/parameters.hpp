#pragma once

#include <deque>

#include "handle.hpp"

namespace sluice::odbc {

/// Binds values to a statement's placeholders, for as long as it lives.
class Parameters {
 public:
  explicit Parameters(const Handle& statement) : statement_(statement) {}
  Parameters(const Parameters&) = delete;
  Parameters& operator=(const Parameters&) = delete;
  ~Parameters();

  /// Binds the next placeholder.
  void add(const sluice_value& value);

 private:
  struct Bound {
    std::string text;
    WideText wide_text;
    std::int64_t integer = 0;
    SQLLEN size = 0;
  };

  const Handle& statement_;
  std::deque<Bound> bound_;
};

}  // namespace sluice::odbc
