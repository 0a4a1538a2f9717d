#pragma once

#include <span>
#include <string>

#include "source/connection.hpp"

// Rows as text that is already escaped for a JSON string, so that a reply needs no second pass. Each function
// returns false if it had to spell out a byte that is not valid UTF-8.
namespace sluice::source {

/// One line of what PostgreSQL's `COPY ... (FORMAT csv)` writes.
bool append_csv_row(std::string& out, std::span<const Cell> row);

/// A JSON array. A number that a double cannot hold is a string.
bool append_json_row(std::string& out, std::span<const Cell> row);

/// A JSON string.
bool append_json_string(std::string& out, std::string_view text);

}  // namespace sluice::source
