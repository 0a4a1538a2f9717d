#pragma once

#include <sluice/driver.hpp>
#include <string>
#include <vector>

namespace sluice::bridge {

/// Rows that own their bytes, one cell after another. A row without columns is one NULL.
class Cells {
 public:
  /// A batch ends with the row that takes it past this.
  static constexpr std::size_t batch_bytes = std::size_t{256} << 10;

  void clear() {
    if (bytes_.capacity() > 8 * batch_bytes) std::string().swap(bytes_);
    bytes_.clear();
    cells_.clear();
    ended_ = 0;
  }

  /// What is appended to this belongs to the cell that `end_cell` ends next.
  std::string& bytes() { return bytes_; }

  void end_cell(std::int32_t kind) {
    cells_.push_back({nullptr, bytes_.size() - ended_, kind});
    ended_ = bytes_.size();
  }

  void add(std::string_view text, std::int32_t kind) {
    bytes_ += text;
    end_cell(kind);
  }

  std::size_t size() const { return cells_.size(); }
  bool empty() const { return cells_.empty(); }
  bool full() const { return bytes_.size() + cells_.size() * sizeof(sluice_value) >= batch_bytes; }

  /// Valid until the next change.
  std::span<const sluice_value> values() {
    const char* data = bytes_.data();
    for (sluice_value& cell : cells_) {
      cell.data = data;
      data += cell.size;
    }
    return cells_;
  }

 private:
  std::string bytes_;
  std::vector<sluice_value> cells_;
  std::size_t ended_ = 0;
};

}  // namespace sluice::bridge
