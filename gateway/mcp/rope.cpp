#include "mcp/rope.hpp"

#include <algorithm>
#include <utility>

namespace sluice::mcp {
namespace {

/// Below this size a copy is cheaper than another piece. A piece this large is never grown, as that copies
/// it.
constexpr std::size_t large_piece = 4096;
constexpr std::size_t first_capacity = 512;

}  // namespace

std::string& Rope::tail(std::size_t expected) {
  if (pieces_.empty() || pieces_.back().size() >= large_piece) {
    if (!pieces_.empty()) before_last_ += pieces_.back().size();
    pieces_.emplace_back().reserve(std::max(expected, first_capacity));
  }
  return pieces_.back();
}

void Rope::adopt(std::string bytes) {
  if (bytes.empty()) return;
  if (pieces_.empty() || bytes.size() >= large_piece) {
    if (!pieces_.empty()) before_last_ += pieces_.back().size();
    pieces_.push_back(std::move(bytes));
  } else {
    append(bytes);
  }
}

void Rope::splice(Rope other) {
  if (other.dropped_ > 0) other.pieces_.front().erase(0, other.dropped_);
  for (std::string& bytes : other.pieces_) adopt(std::move(bytes));
}

void Rope::drop(std::size_t bytes) {
  dropped_ += bytes;
  auto kept = pieces_.begin();
  for (; kept != pieces_.end() && kept->size() <= dropped_; ++kept) {
    dropped_ -= kept->size();
    if (kept + 1 != pieces_.end()) before_last_ -= kept->size();
  }
  pieces_.erase(pieces_.begin(), kept);
}

std::size_t Rope::size() const {
  return pieces_.empty() ? 0 : before_last_ + pieces_.back().size() - dropped_;
}

std::string Rope::flat() const {
  std::string all;
  for (std::size_t i = 0; i < piece_count(); ++i) all += piece(i);
  return all;
}

}  // namespace sluice::mcp
