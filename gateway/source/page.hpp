#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/json_text.hpp"
#include "source/row_text.hpp"

namespace sluice::source {

struct PageLimits {
  std::uint64_t offset = 0;
  std::uint64_t rows = UINT64_MAX;
  /// Of the text as it is sent. The header and a start of each cell of one row are kept even if they exceed
  /// it.
  std::size_t bytes = SIZE_MAX;
};

/// As much of a result as one reply may hold. It ends between rows, and cuts cells only in a row that would
/// not fit on a page of its own.
class Page {
 public:
  Page(Format format, std::vector<std::string> names, PageLimits limits);

  /// Takes each row of the result in turn, from the first. False if this one is for the next page.
  bool add(std::span<const Cell> row);

  std::uint64_t rows() const { return rows_; }
  bool truncated() const { return truncated_; }

  /// What a reader must know about the text, a sentence or two each.
  std::vector<std::string> notes() const;

  /// Only JSON needs the columns' types.
  JsonText take_text(std::span<const std::string> types = {});

 private:
  bool try_to_append(std::span<const Cell> row, std::size_t room);
  void append_cut(std::span<const Cell> row);

  const Format format_;
  const std::vector<std::string> names_;
  const PageLimits limits_;
  std::size_t budget_;  ///< For `text_`.
  std::string text_;
  std::uint64_t skipped_ = 0, rows_ = 0;
  bool truncated_ = false;
  bool valid_utf8_ = true;
  std::vector<std::string> cuts_;
};

}  // namespace sluice::source
