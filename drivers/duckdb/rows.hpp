#pragma once

#include <array>
#include <string>
#include <vector>

#include "speller.hpp"

namespace sluice::duck {

/// A streaming result, read in batches.
class Rows {
 public:
  Rows(Result result, Speller& speller);

  std::size_t column_count() const { return types_.size(); }
  std::string_view column_name(std::size_t column) { return duckdb_column_name(result_.address(), column); }
  std::string_view column_type(std::size_t column);

  void fetch(sluice_batch& batch);

  /// Frees all but the columns' types.
  void close();

 private:
  /// How a type becomes a cell.
  struct Reading;

  /// Room for any 64-bit integer.
  using Digits = std::array<char, 20>;

  static const Reading& reading_of(const Type& type);
  bool next_chunk();

  Result result_;
  Speller& speller_;
  std::vector<Type> types_;
  std::vector<const Reading*> readings_;
  std::vector<std::string> type_names_;
  bool ended_ = false;

  Chunk chunk_, texts_;
  std::vector<duckdb_vector> vectors_;  ///< For each column, from one of those two.
  idx_t size_ = 0, next_row_ = 0;
  std::vector<sluice_value> cells_;
  std::vector<Digits> digits_;  ///< One for each cell.
};

}  // namespace sluice::duck
