#include "result.hpp"

#include <algorithm>
#include <utility>

namespace sluice::odbc {
namespace {

constexpr std::size_t most_block_rows = 256;
constexpr std::size_t longest_bounded = 4000;

/// The room in a block for a value that can be read again if it does not fit.
constexpr std::size_t usual_characters = 256;

/// For a sign, a point, an exponent or a zone, which a declared size leaves out.
constexpr std::size_t spare_characters = 48;

std::int32_t kind_of(SQLSMALLINT type, bool bit_is_binary) {
  switch (type) {
    case SQL_BIT:
      return bit_is_binary ? SLUICE_BINARY : SLUICE_BOOLEAN;
    case SQL_TINYINT:
    case SQL_SMALLINT:
    case SQL_INTEGER:
    case SQL_BIGINT:
    case SQL_DECIMAL:
    case SQL_NUMERIC:
    case SQL_REAL:
    case SQL_FLOAT:
    case SQL_DOUBLE:
      return SLUICE_NUMBER;
    case SQL_BINARY:
    case SQL_VARBINARY:
    case SQL_LONGVARBINARY:
      return SLUICE_BINARY;
    default:
      return SLUICE_TEXT;
  }
}

/// The size of the NUL that a driver ends such a value with.
std::size_t terminator_bytes(SQLSMALLINT c_type) {
  return c_type == SQL_C_WCHAR ? sizeof(SQLWCHAR) : c_type == SQL_C_CHAR ? 1 : 0;
}

void append_value(std::string& out, SQLSMALLINT c_type, const char* data, std::size_t bytes) {
  if (c_type != SQL_C_WCHAR) return void(out.append(data, bytes));
  append_narrowed(out, {reinterpret_cast<const SQLWCHAR*>(data), bytes / sizeof(SQLWCHAR)});
}

}  // namespace

std::vector<bridge::Column> Result::open(bool names_types) {
  SQLHSTMT statement = statement_.get();
  const bool wide = statement_.is_wide();
  SQLSMALLINT count = 0;
  statement_.check(SQLNumResultCols(statement, &count));
  std::vector<bridge::Column> columns(static_cast<std::size_t>(count));
  fields_.clear();
  for (bridge::Column& column : columns) {
    const auto number = static_cast<SQLUSMALLINT>(fields_.size() + 1);
    SQLSMALLINT type = 0, length = 0, digits = 0, nullable = 0;
    SQLULEN size = 0;
    column.name = statement_.text_from([&](SQLWCHAR* name, SQLSMALLINT bytes) {
      const auto room = static_cast<SQLSMALLINT>(bytes / sizeof(SQLWCHAR));
      statement_.check(
          wide ? SQLDescribeColW(statement, number, name, room, &length, &type, &size, &digits, &nullable)
               : SQLDescribeCol(statement, number, reinterpret_cast<SQLCHAR*>(name), room, &length, &type,
                                &size, &digits, &nullable));
      return SQL_SUCCESS;
    });
    const auto text_of = [&](SQLUSMALLINT what) {
      return statement_.text_from([&](SQLWCHAR* text, SQLSMALLINT bytes) {
        return (wide ? SQLColAttributeW : SQLColAttribute)(statement, number, what, text, bytes, &length,
                                                           nullptr);
      });
    };
    if (names_types) {
      column.type = text_of(SQL_DESC_TYPE_NAME);
      // SQLite's driver leaves out of a name what comes before a dot.
      if (std::string label = text_of(SQL_DESC_LABEL); label.ends_with(column.name))
        column.name = std::move(label);
    }
    column.kind = kind_of(type, manner_.bit_is_binary);
    const bool is_long = type == SQL_LONGVARCHAR || type == SQL_WLONGVARCHAR || type == SQL_LONGVARBINARY;
    const int c_type = column.kind == SLUICE_BINARY ? SQL_C_BINARY : wide ? SQL_C_WCHAR : SQL_C_CHAR;
    fields_.push_back(
        {column.kind, static_cast<SQLSMALLINT>(c_type), is_long || size > longest_bounded ? 0 : size});
  }
  started_ = false;
  ended_ = columns.empty();
  return columns;
}

void Result::bind() {
  const auto is_bounded = [](const Field& field) { return field.declared_size > 0; };
  if (!manner_.fetches_blocks || !(manner_.rereads_in_blocks || std::ranges::all_of(fields_, is_bounded)))
    return;

  std::size_t row_bytes = 0;
  for (Field& field : fields_) {
    const std::size_t characters =
        manner_.rereads_in_blocks ? usual_characters : 2 * field.declared_size + spare_characters;
    row_bytes += field.slot_bytes = characters * sizeof(SQLWCHAR);
  }
  SQLHSTMT statement = statement_.get();
  SQLULEN rows = std::clamp<std::size_t>(bridge::Cells::batch_bytes / row_bytes, 1, most_block_rows);
  // A driver may refuse blocks, or choose another size.
  if (!SQL_SUCCEEDED(SQLSetStmtAttr(statement, SQL_ATTR_ROW_ARRAY_SIZE, attribute(rows), 0))) return;
  statement_.check(SQLGetStmtAttr(statement, SQL_ATTR_ROW_ARRAY_SIZE, &rows, 0, nullptr));
  block_rows_ = rows;
  block_.resize(std::max(block_.size(), rows * row_bytes));
  sizes_.resize(rows * fields_.size());
  statuses_.assign(rows, SQL_ROW_SUCCESS);
  statement_.check(SQLSetStmtAttr(statement, SQL_ATTR_ROWS_FETCHED_PTR, &fetched_, 0));
  statement_.check(SQLSetStmtAttr(statement, SQL_ATTR_ROW_STATUS_PTR, statuses_.data(), 0));
  std::size_t offset = 0;
  for (std::size_t column = 0; column < fields_.size(); ++column) {
    Field& field = fields_[column];
    field.offset = std::exchange(offset, offset + rows * field.slot_bytes);
    statement_.check(SQLBindCol(statement, static_cast<SQLUSMALLINT>(column + 1), field.c_type,
                                &block_[field.offset], static_cast<SQLLEN>(field.slot_bytes),
                                &sizes_[column * rows]));
  }
}

void Result::read(bridge::Cells& rows) {
  if (ended_) return;
  if (!std::exchange(started_, true)) bind();
  while (!rows.full()) {
    if (next_row_ >= fetched_) {
      next_row_ = 0;
      fetched_ = 1;
      ended_ = !statement_.check(SQLFetch(statement_.get()));
      if (ended_) return;
      if (block_rows_ > 0 && std::ranges::count(std::span(statuses_).first(fetched_), SQL_ROW_ERROR) > 0)
        statement_.check(SQL_ERROR);
    }
    for (std::size_t column = 0; column < fields_.size(); ++column)
      block_rows_ > 0 ? add_from_block(next_row_, column, rows) : add_whole(column, rows);
    ++next_row_;
  }
}

void Result::add_from_block(std::size_t row, std::size_t column, bridge::Cells& rows) {
  const Field& field = fields_[column];
  const SQLLEN size = sizes_[column * block_rows_ + row];
  if (size == SQL_NULL_DATA) return rows.end_cell(SLUICE_NULL);
  if (size >= 0 && static_cast<std::size_t>(size) + terminator_bytes(field.c_type) <= field.slot_bytes) {
    append_value(rows.bytes(), field.c_type, &block_[field.offset + row * field.slot_bytes],
                 static_cast<std::size_t>(size));
    return rows.end_cell(field.kind);
  }
  if (!manner_.rereads_in_blocks)
    throw sdk::Failure{"a value is longer than the ODBC driver declared; cast its column to a long type"};
  statement_.check(SQLSetPos(statement_.get(), row + 1, SQL_POSITION, SQL_LOCK_NO_CHANGE));
  add_whole(column, rows);
}

/// The pieces are joined before they are converted, since one may end inside a character.
void Result::add_whole(std::size_t column, bridge::Cells& rows) {
  const Field& field = fields_[column];
  const std::size_t terminator = terminator_bytes(field.c_type);
  std::size_t held = 0;
  for (std::size_t room = 4096;;) {
    piece_.resize(std::max(piece_.size(), held + room + terminator));
    SQLLEN left = 0;
    if (!statement_.check(SQLGetData(statement_.get(), static_cast<SQLUSMALLINT>(column + 1), field.c_type,
                                     &piece_[held], static_cast<SQLLEN>(room + terminator), &left))) {
      break;
    }
    if (left == SQL_NULL_DATA) return rows.end_cell(SLUICE_NULL);
    const std::size_t rest = left == SQL_NO_TOTAL ? held + 2 * room : static_cast<std::size_t>(left);
    held += std::min(rest, room);
    if (rest <= room) break;
    room = rest - room;
  }
  append_value(rows.bytes(), field.c_type, piece_.data(), held);
  rows.end_cell(field.kind);
}

void Result::close() {
  ended_ = true;
  next_row_ = fetched_ = 0;
  if (piece_.size() > bridge::Cells::batch_bytes) piece_ = std::vector<char>();
  if (std::exchange(block_rows_, 0) == 0) return;
  SQLFreeStmt(statement_.get(), SQL_UNBIND);
  SQLSetStmtAttr(statement_.get(), SQL_ATTR_ROW_ARRAY_SIZE, attribute(1), 0);
  SQLSetStmtAttr(statement_.get(), SQL_ATTR_ROW_STATUS_PTR, nullptr, 0);
}

}  // namespace sluice::odbc
