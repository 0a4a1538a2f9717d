#pragma once

#include "bridge/link.hpp"
#include "handle.hpp"

namespace sluice::odbc {

/// Reads a statement's current result: many rows a call where the driver allows, and values of any length.
class Result {
 public:
  struct Manner {
    bool fetches_blocks = false;
    bool rereads_in_blocks = false;  ///< SQLGetData works on a bound column of any row of a block.
    bool bit_is_binary = false;
  };

  Result(const Handle& statement, Manner manner) : statement_(statement), manner_(manner) {}

  /// Starts on the current result. It has no columns if it is only a count.
  std::vector<bridge::Column> open(bool names_types);
  void read(bridge::Cells& rows);
  /// Lets go of the statement, before it moves on.
  void close();

 private:
  struct Field {
    std::int32_t kind;
    SQLSMALLINT c_type;
    std::size_t declared_size;   ///< In characters; 0 if it has no useful bound.
    std::size_t slot_bytes = 0;  ///< In a block, the room for each row's value.
    std::size_t offset = 0;      ///< Of its first slot.
  };

  void bind();
  void add_from_block(std::size_t row, std::size_t column, bridge::Cells& rows);
  void add_whole(std::size_t column, bridge::Cells& rows);

  const Handle& statement_;
  const Manner manner_;
  std::vector<Field> fields_;
  bool started_ = false, ended_ = true;

  std::size_t block_rows_ = 0;  ///< 0 if rows are read one at a time, with nothing bound.
  SQLULEN fetched_ = 0;
  std::size_t next_row_ = 0;
  std::vector<char> block_, piece_;
  std::vector<SQLLEN> sizes_;
  std::vector<SQLUSMALLINT> statuses_;
};

}  // namespace sluice::odbc
