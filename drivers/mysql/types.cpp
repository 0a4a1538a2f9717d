#include "types.hpp"

#include <algorithm>
#include <charconv>
#include <sluice/driver.hpp>

namespace sluice::mysql {
namespace {

constexpr unsigned binary_charset = 63;

struct Type {
  enum_field_types code;
  std::int32_t kind;
  const char* name;
  const char* binary_name = nullptr;  ///< If there is one, the character set tells the two apart.
};

constexpr Type types[] = {
    {MYSQL_TYPE_LONG, SLUICE_NUMBER, "int"},
    {MYSQL_TYPE_VAR_STRING, SLUICE_TEXT, "varchar", "varbinary"},
    {MYSQL_TYPE_LONGLONG, SLUICE_NUMBER, "bigint"},
    {MYSQL_TYPE_NEWDECIMAL, SLUICE_NUMBER, "decimal"},
    {MYSQL_TYPE_DECIMAL, SLUICE_NUMBER, "decimal"},
    {MYSQL_TYPE_TINY, SLUICE_NUMBER, "tinyint"},
    {MYSQL_TYPE_SHORT, SLUICE_NUMBER, "smallint"},
    {MYSQL_TYPE_INT24, SLUICE_NUMBER, "mediumint"},
    {MYSQL_TYPE_FLOAT, SLUICE_NUMBER, "float"},
    {MYSQL_TYPE_DOUBLE, SLUICE_NUMBER, "double"},
    {MYSQL_TYPE_YEAR, SLUICE_NUMBER, "year"},
    {MYSQL_TYPE_DATE, SLUICE_TEXT, "date"},
    {MYSQL_TYPE_TIME, SLUICE_TEXT, "time"},
    {MYSQL_TYPE_DATETIME, SLUICE_TEXT, "datetime"},
    {MYSQL_TYPE_TIMESTAMP, SLUICE_TEXT, "timestamp"},
    {MYSQL_TYPE_STRING, SLUICE_TEXT, "char", "binary"},
    {MYSQL_TYPE_BLOB, SLUICE_TEXT, "text", "blob"},
    {MYSQL_TYPE_TINY_BLOB, SLUICE_TEXT, "tinytext", "tinyblob"},
    {MYSQL_TYPE_MEDIUM_BLOB, SLUICE_TEXT, "mediumtext", "mediumblob"},
    {MYSQL_TYPE_LONG_BLOB, SLUICE_TEXT, "longtext", "longblob"},
    {MYSQL_TYPE_JSON, SLUICE_TEXT, "json"},
    {MYSQL_TYPE_BIT, SLUICE_BINARY, "bit"},
    {MYSQL_TYPE_GEOMETRY, SLUICE_BINARY, "geometry"},
    {MYSQL_TYPE_NULL, SLUICE_TEXT, "null"},
};

Type type_of(const MYSQL_FIELD& field) {
  const Type* found = std::ranges::find(types, field.type, &Type::code);
  const Type type = found != std::end(types) ? *found : Type{field.type, SLUICE_TEXT, "text", "binary"};
  if (type.binary_name && field.charsetnr == binary_charset)
    return {type.code, SLUICE_BINARY, type.binary_name};
  return type;
}

}  // namespace

std::int32_t kind_of(const MYSQL_FIELD& field) {
  return type_of(field).kind;
}

std::string_view bytes_of_bits(const MYSQL_FIELD& field, bool is_mariadb, std::string_view cell,
                               std::string& room) {
  std::uint64_t number = 0;
  const auto [end, fault] = std::from_chars(cell.data(), cell.data() + cell.size(), number);
  if (fault != std::errc() || end != cell.data() + cell.size()) return cell;
  // MariaDB marks such a column. MySQL does not, so there the digits show only by not fitting it as bytes.
  const std::size_t width = (field.length + 7) / 8;
  const bool fits = cell.size() == width && (field.length % 8 == 0 || cell[0] >> (field.length % 8) == 0);
  if (fits && !(is_mariadb && (field.flags & BINARY_FLAG))) return cell;
  room.clear();
  for (; number != 0 || room.size() < width; number >>= 8)
    room.insert(room.begin(), static_cast<char>(number));
  return room;
}

std::string type_name(const MYSQL_FIELD& field) {
  if (field.flags & ENUM_FLAG) return "enum";
  if (field.flags & SET_FLAG) return "set";
  const Type type = type_of(field);
  const bool is_unsigned =
      type.kind == SLUICE_NUMBER && type.code != MYSQL_TYPE_YEAR && (field.flags & UNSIGNED_FLAG);
  return type.name + std::string(is_unsigned ? " unsigned" : "");
}

}  // namespace sluice::mysql
