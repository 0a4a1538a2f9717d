#pragma once

#include <sluice/driver.hpp>
#include <string>

namespace sluice::odbc {

/// What is known of a vendor's ODBC driver.
struct Vendor {
  std::string_view library;  ///< Part of its file's name.
  std::string_view options;  ///< They replace the user's of the same names.
  bool wide = true;  ///< If not, it speaks UTF-8, which the driver manager would convert by the locale.
  bool fetches_blocks = true;
  bool cancel_closes = false;  ///< SQLCancel interrupts the connection, and frees the statement's rows.
  bool bit_is_binary = false;
  bool opens_a_file = false;
};

struct Login {
  explicit Login(const sluice_login& login);

  std::string connection_string;
  Vendor vendor;
  std::uint32_t connect_timeout_s, statement_limit_s;
};

}  // namespace sluice::odbc
