#include "column.hpp"

#include <cppconn/datatype.h>
#include <cppconn/exception.h>
#include <cppconn/resultset_metadata.h>

#include <cctype>
#include <sluice/driver.hpp>

namespace sluice::cppconn {
namespace {

std::int32_t kind_of(int type) {
  using sql::DataType;
  if ((type >= DataType::TINYINT && type <= DataType::NUMERIC) || type == DataType::YEAR)
    return SLUICE_NUMBER;
  const bool binary = type == DataType::BIT || type == DataType::BINARY || type == DataType::VARBINARY ||
                      type == DataType::LONGVARBINARY || type == DataType::GEOMETRY;
  return binary ? SLUICE_BINARY : SLUICE_TEXT;
}

}  // namespace

Column::Column(sql::ResultSetMetaData& metadata, unsigned number)
    : number_(number), name_(metadata.getColumnLabel(number)) {
  try {
    const int type = metadata.getColumnType(number);
    kind_ = kind_of(type);
    const bool is_stored = metadata.getSchemaName(number).length() > 0;
    if (type == sql::DataType::BIT && is_stored) bits_ = metadata.getColumnDisplaySize(number);
    type_ = metadata.getColumnTypeName(number);
  } catch (const sql::SQLException&) {
    // The connector describes no column whose collation is newer than itself. Only text has one.
  }
  for (char& c : type_) c = static_cast<char>(std::tolower(c));
  if (const std::size_t padding = type_.find(" zerofill"); padding != std::string::npos) type_.erase(padding);
}

sluice_value Column::read(const sql::ResultSet& rows) {
  if (rows.isNull(number_)) return sdk::value({}, SLUICE_NULL);
  if (bits_ == 0 && type_ == "bit") {
    // A server sends computed bits as bytes or as digits. The connector often guesses wrong.
    throw sdk::Failure{"Connector/C++ cannot read the computed BIT values of '" + name_ +
                       "' exactly. Add 0 to the expression, to get them as numbers"};
  }
  if (bits_ == 0) {
    cell_ = rows.getString(number_);
  } else {
    // The connector gives bits only as a number.
    std::uint64_t number = rows.getUInt64(number_);
    std::string bytes((bits_ + 7) / 8, '\0');
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte, number >>= 8) {
      *byte = static_cast<char>(number);
    }
    cell_ = bytes;
  }
  return sdk::value(cell_.asStdString(), kind_);
}

}  // namespace sluice::cppconn
