#pragma once

#include <cppconn/resultset.h>
#include <sluice/driver.h>

#include <string>

namespace sluice::cppconn {

/// A column of a result.
class Column {
 public:
  /// Columns are numbered from 1.
  Column(sql::ResultSetMetaData& metadata, unsigned number);

  const std::string& name() const { return name_; }
  const std::string& type() const { return type_; }

  /// Its cell in the current row, valid until the next call.
  sluice_value read(const sql::ResultSet& rows);

 private:
  unsigned number_;
  std::string name_, type_ = "text";
  std::int32_t kind_ = SLUICE_TEXT;
  unsigned bits_ = 0;  ///< Of a table's BIT column.
  sql::SQLString cell_;
};

}  // namespace sluice::cppconn
