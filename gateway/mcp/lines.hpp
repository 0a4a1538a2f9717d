#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace sluice::mcp {

/// Cuts a stream of bytes into lines, without the white space or byte-order mark around them. Blank lines are
/// skipped, and no more than `limit` bytes of a line are ever held.
class Lines {
 public:
  Lines(std::size_t limit, std::function<void(std::string_view)> line, std::function<void()> too_long)
      : limit_(limit), line_(std::move(line)), too_long_(std::move(too_long)) {}

  void feed(std::string_view bytes);

  /// The last line needs no line feed.
  void end() { feed("\n"); }

 private:
  void end_line();

  std::size_t limit_;
  std::function<void(std::string_view)> line_;
  std::function<void()> too_long_;
  std::string held_;
  bool skipping_ = false;
};

}  // namespace sluice::mcp
