#include "source/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sluice/driver.hpp>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace sluice::source {
namespace {

constexpr std::size_t shortest_cut = 40;
constexpr std::size_t most_cuts_named = 8;

/// What JSON takes for a column besides its name, and for the whole. Types are only known at the end.
constexpr std::size_t json_column_bytes = 64;
constexpr std::size_t json_frame_bytes = 48;

}  // namespace

Page::Page(Format format, std::vector<std::string> names, PageLimits limits)
    : format_(format), names_(std::move(names)), limits_(limits), budget_(limits.bytes) {
  text_.reserve(1024);
  if (format == Format::csv) {
    std::vector<Cell> header(names_.size());
    std::ranges::transform(names_, header.begin(), [](const std::string& name) { return sdk::value(name); });
    valid_utf8_ = append_csv_row(text_, header);
  } else {
    std::size_t frame = json_frame_bytes;
    for (const std::string& name : names_) frame += name.size() + json_column_bytes;
    budget_ -= std::min(budget_, frame);
  }
}

bool Page::add(std::span<const Cell> row) {
  if (skipped_ < limits_.offset) {
    ++skipped_;
    return true;
  }
  if (rows_ == limits_.rows || !try_to_append(row, budget_)) {
    truncated_ = rows_ > 0;
    if (truncated_) return false;
    append_cut(row);
  }
  ++rows_;
  return true;
}

bool Page::try_to_append(std::span<const Cell> row, std::size_t room) {
  const std::size_t start = text_.size();
  std::size_t least = start;
  for (const Cell& cell : row) least += cell.size;
  if (least > room) return false;

  if (format_ == Format::json && rows_ > 0) text_ += ',';
  const bool valid = format_ == Format::csv ? append_csv_row(text_, row) : append_json_row(text_, row);
  if (text_.size() > room) {
    text_.resize(start);
    return false;
  }
  valid_utf8_ &= valid;
  return true;
}

/// The longest cells are all cut to one length, which is lowered until the row fits.
void Page::append_cut(std::span<const Cell> row) {
  std::vector<Cell> cut(row.begin(), row.end());
  for (std::size_t length = budget_;; length -= length / 16 + 1) {
    const bool last_try = length <= shortest_cut;
    for (Cell& cell : cut) {
      const std::size_t kept = std::max(length, shortest_cut);
      if (cell.size <= kept) continue;
      cell = cell.kind == SLUICE_BINARY ? Cell{cell.data, kept, SLUICE_BINARY}
                                        : sdk::value(utf8::prefix(sdk::view(cell), kept));
    }
    if (try_to_append(cut, last_try ? SIZE_MAX : budget_)) break;
  }
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (cut[column].size == row[column].size) continue;
    cuts_.push_back(fmt::format("'{}' to the first {} of its {} bytes", utf8::prefix(names_[column], 64),
                                cut[column].size, row[column].size));
  }
}

std::vector<std::string> Page::notes() const {
  std::vector<std::string> notes;
  if (truncated_) {
    notes.push_back(fmt::format(
        "The result is truncated: more rows follow. For the next page, call again with offset: {}. This one "
        "holds rows {} to {}{}.",
        skipped_ + rows_, skipped_ + 1, skipped_ + rows_,
        rows_ < limits_.rows ? fmt::format(", all that fit in {} bytes", limits_.bytes) : ""));
  }
  if (rows_ == 0 && skipped_ > 0)
    notes.push_back(fmt::format("The result ends at row {}, before this page.", skipped_));
  if (!cuts_.empty()) {
    const std::size_t named = std::min(cuts_.size(), most_cuts_named);
    notes.push_back(fmt::format(
        "Row {} is too large for a page, so cells were cut: {}{}. Select a substring to read the rest.",
        skipped_ + 1, join(std::span(cuts_).first(named)),
        named < cuts_.size() ? fmt::format(", and {} more", cuts_.size() - named) : ""));
  }
  if (!valid_utf8_)
    notes.emplace_back("Some text is not valid UTF-8. Each invalid byte is written as \\xNN.");
  return notes;
}

JsonText Page::take_text(std::span<const std::string> types) {
  if (format_ == Format::json) {
    std::string head = R"({\"columns\":[)";
    for (std::size_t column = 0; column < names_.size(); ++column) {
      head += column > 0 ? R"(,{\"name\":)" : R"({\"name\":)";
      append_json_string(head, names_[column]);
      head += R"(,\"type\":)";
      append_json_string(head, types[column]);
      head += '}';
    }
    text_.insert(0, head + R"(],\"rows\":[)");
    text_ += truncated_ ? R"(],\"truncated\":true})" : R"(],\"truncated\":false})";
  }
  return {std::move(text_)};
}

}  // namespace sluice::source
