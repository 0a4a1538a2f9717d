#pragma once

#include <span>
#include <string>
#include <vector>

#include "source/connection.hpp"

namespace sluice::source {

enum class Format { csv, json };

// These three write text that is already escaped for a JSON string, so that a reply needs no second pass.
// Each returns false if it had to spell out a byte that is not valid UTF-8.

/// One line of what PostgreSQL's `COPY ... (FORMAT csv)` writes.
bool append_csv_row(std::string& out, std::span<const Cell> row);

/// A JSON array. A number that a double cannot hold is a string.
bool append_json_row(std::string& out, std::span<const Cell> row);

/// A JSON string.
bool append_json_string(std::string& out, std::string_view text);

/// The same values for a file: CSV, or JSON Lines. There each row is an object, in which a column's name that
/// comes again is `name_2`, `name_3` and so on.
class Lines {
 public:
  Lines(Format format, std::span<const std::string> names);

  /// What comes before the first row.
  const std::string& header() const { return header_; }

  void append(std::string& out, std::span<const Cell> row) const;

 private:
  Format format_;
  std::string header_;
  std::vector<std::string> keys_;  ///< Each with the comma before it and the colon after it.
};

}  // namespace sluice::source
