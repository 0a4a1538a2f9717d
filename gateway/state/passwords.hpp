#pragma once

#include <string>
#include <string_view>

#include "sql/dialect.hpp"

// Each password becomes `***`.
namespace sluice::state {

enum class Hidden {
  nothing,
  /// Only literals, or parts of literals and comments: all that the server would run is still there.
  passwords,
  /// The text cannot be read with certainty, so all that follows the start of a password is gone.
  the_rest,
};

/// `parameters` is empty or a JSON array.
Hidden hide_passwords(std::string& sql, std::string& parameters, const sql::Syntax& syntax);

/// For a message, or any other text that is not SQL but may quote some.
void hide_passwords(std::string& prose);

/// Whether a cell of the CSV is the name of a password.
bool has_password_column(std::string_view csv);

/// Only those in URLs and `password=...`.
std::string without_login_passwords(std::string_view text);

}  // namespace sluice::state
