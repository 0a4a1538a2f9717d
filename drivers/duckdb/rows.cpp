#include "rows.hpp"

#include <algorithm>
#include <charconv>

namespace sluice::duck {
namespace {

constexpr std::size_t batch_bytes = std::size_t{1} << 20;
constexpr idx_t batch_rows = 256;

template <typename Integer>
std::string_view integer_cell(duckdb_vector vector, idx_t row, std::span<char> room) {
  const Integer number = static_cast<const Integer*>(duckdb_vector_get_data(vector))[row];
  return {room.data(), std::to_chars(room.data(), room.data() + room.size(), number).ptr};
}

std::string_view boolean_cell(duckdb_vector vector, idx_t row, std::span<char> /*room*/) {
  return static_cast<const bool*>(duckdb_vector_get_data(vector))[row] ? "true" : "false";
}

std::string_view string_cell(duckdb_vector vector, idx_t row, std::span<char> /*room*/) {
  return string_at(vector, row);
}

}  // namespace

struct Rows::Reading {
  duckdb_type type;
  std::int32_t kind;
  /// Null if only the engine knows the text.
  std::string_view (*cell)(duckdb_vector, idx_t row, std::span<char> room) = nullptr;
};

const Rows::Reading& Rows::reading_of(const Type& type) {
  static constexpr Reading any_other = {DUCKDB_TYPE_ANY, SLUICE_TEXT};
  static constexpr Reading readings[] = {
      {DUCKDB_TYPE_VARCHAR, SLUICE_TEXT, string_cell},
      {DUCKDB_TYPE_BLOB, SLUICE_BINARY, string_cell},
      {DUCKDB_TYPE_BOOLEAN, SLUICE_BOOLEAN, boolean_cell},
      {DUCKDB_TYPE_TINYINT, SLUICE_NUMBER, integer_cell<std::int8_t>},
      {DUCKDB_TYPE_SMALLINT, SLUICE_NUMBER, integer_cell<std::int16_t>},
      {DUCKDB_TYPE_INTEGER, SLUICE_NUMBER, integer_cell<std::int32_t>},
      {DUCKDB_TYPE_BIGINT, SLUICE_NUMBER, integer_cell<std::int64_t>},
      {DUCKDB_TYPE_UTINYINT, SLUICE_NUMBER, integer_cell<std::uint8_t>},
      {DUCKDB_TYPE_USMALLINT, SLUICE_NUMBER, integer_cell<std::uint16_t>},
      {DUCKDB_TYPE_UINTEGER, SLUICE_NUMBER, integer_cell<std::uint32_t>},
      {DUCKDB_TYPE_UBIGINT, SLUICE_NUMBER, integer_cell<std::uint64_t>},
      {DUCKDB_TYPE_HUGEINT, SLUICE_NUMBER},
      {DUCKDB_TYPE_UHUGEINT, SLUICE_NUMBER},
      {DUCKDB_TYPE_BIGNUM, SLUICE_NUMBER},
      {DUCKDB_TYPE_DECIMAL, SLUICE_NUMBER},
      {DUCKDB_TYPE_FLOAT, SLUICE_NUMBER},
      {DUCKDB_TYPE_DOUBLE, SLUICE_NUMBER},
  };
  const Reading* found = std::ranges::find(readings, duckdb_get_type_id(type.get()), &Reading::type);
  return found == std::end(readings) ? any_other : *found;
}

Rows::Rows(Result result, Speller& speller) : result_(std::move(result)), speller_(speller) {
  for (idx_t column = 0; column < duckdb_column_count(result_.address()); ++column) {
    readings_.push_back(
        &reading_of(types_.emplace_back(duckdb_column_logical_type(result_.address(), column))));
  }
}

std::string_view Rows::column_type(std::size_t column) {
  if (type_names_.empty()) type_names_ = speller_.names(types_);
  return type_names_.at(column);
}

void Rows::fetch(sluice_batch& batch) {
  if (next_row_ == size_ && !next_chunk()) return;
  const idx_t first = next_row_;
  const idx_t end = std::min(size_, first + batch_rows);
  cells_.clear();
  digits_.resize((end - first) * vectors_.size());
  for (std::size_t bytes = 0; next_row_ < end && bytes < batch_bytes; ++next_row_) {
    for (std::size_t column = 0; column < vectors_.size(); ++column) {
      duckdb_vector vector = vectors_[column];
      const Reading& reading = *readings_[column];
      const auto cell = reading.cell ? reading.cell : string_cell;
      cells_.push_back(duckdb_validity_row_is_valid(duckdb_vector_get_validity(vector), next_row_)
                           ? sdk::value(cell(vector, next_row_, digits_[cells_.size()]), reading.kind)
                           : sdk::value({}, SLUICE_NULL));
      bytes += cells_.back().size;
    }
  }
  batch.cells = cells_.data();
  batch.row_count = next_row_ - first;
}

void Rows::close() {
  ended_ = true;
  size_ = next_row_ = 0;
  texts_ = Chunk();
  chunk_ = Chunk();
  result_ = Result();
}

bool Rows::next_chunk() {
  if (ended_) return false;
  chunk_ = Chunk(duckdb_fetch_chunk(result_.get()));
  size_ = next_row_ = 0;
  if (!chunk_.get()) {
    if (const char* error = duckdb_result_error(result_.address())) throw failure(error);
    ended_ = true;
    return false;
  }
  const idx_t size = duckdb_data_chunk_get_size(chunk_.get());
  std::vector<duckdb_vector> unspelled;
  vectors_.clear();
  for (std::size_t column = 0; column < types_.size(); ++column) {
    vectors_.push_back(duckdb_data_chunk_get_vector(chunk_.get(), column));
    if (!readings_[column]->cell) unspelled.push_back(vectors_.back());
  }
  if (!unspelled.empty()) texts_ = speller_.spell(unspelled, size);
  for (std::size_t column = 0, text = 0; column < types_.size(); ++column) {
    if (!readings_[column]->cell) vectors_[column] = duckdb_data_chunk_get_vector(texts_.get(), text++);
  }
  size_ = size;
  return true;
}

}  // namespace sluice::duck
