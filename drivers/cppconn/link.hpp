#pragma once

#include <cppconn/connection.h>
#include <cppconn/exception.h>
#include <cppconn/resultset.h>
#include <cppconn/statement.h>

#include <memory>
#include <string>
#include <vector>

#include "engines/mysql_url.hpp"

namespace sluice::cppconn {

using Row = std::vector<std::string>;

std::string connector_version();

sdk::Failure failure(const sql::SQLException& error);

/// One session on a server. It keeps to the text protocol, because the connector's prepared statements damage
/// DECIMAL and DOUBLE values. Its members throw sdk::Failure.
class Link {
 public:
  /// `patience_seconds` bounds each wait for the server.
  Link(const mysql::Url& url, unsigned patience_seconds);

  /// Starts a statement. Returns its rows, which arrive as they are read, or null if it has none.
  std::unique_ptr<sql::ResultSet> start(std::string_view text);

  /// Moves to the next row. False means that the result has ended whole.
  bool next(sql::ResultSet& rows);

  /// Runs a statement of the driver's own. NULL is the empty string.
  std::vector<Row> ask(std::string_view text);

  std::int64_t rows_changed();

 private:
  std::unique_ptr<sql::Connection> connection_;
  std::unique_ptr<sql::Statement> statement_;
};

}  // namespace sluice::cppconn
