#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::mcp {

/// Bytes on their way out, held in pieces so that a large text reaches the socket without being copied.
class Rope {
 public:
  void append(std::string_view bytes) {
    if (!bytes.empty()) tail(bytes.size()) += bytes;
  }

  /// Takes a large string as a piece of its own, and copies a small one.
  void adopt(std::string bytes);
  void splice(Rope other);

  /// The last piece, for the caller to append to; it must not be left empty.
  std::string& tail(std::size_t expected);

  /// Forgets the first `bytes` bytes, once they are written.
  void drop(std::size_t bytes);

  bool empty() const { return pieces_.empty(); }
  std::size_t size() const;
  std::size_t piece_count() const { return pieces_.size(); }
  std::string_view piece(std::size_t index) const {
    return std::string_view(pieces_[index]).substr(index == 0 ? dropped_ : 0);
  }

  /// A copy of it all.
  std::string flat() const;

 private:
  std::vector<std::string> pieces_;
  std::size_t dropped_ = 0;      ///< From the start of the first piece.
  std::size_t before_last_ = 0;  ///< The size of all pieces but the last.
};

}  // namespace sluice::mcp
