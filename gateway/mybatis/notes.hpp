#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/utf8.hpp"

namespace sluice::mybatis {

/// What a reader should know about a result: each thing once, in the order found.
class Notes {
 public:
  void add(std::string note) {
    if (std::ranges::find(lines_, note) != lines_.end()) return;
    if (lines_.size() < most) {
      lines_.push_back(std::move(note));
    } else {
      more_ = true;
    }
  }

  void add(const Notes& others) {
    for (const std::string& note : others.lines_) add(note);
    more_ |= others.more_;
  }

  /// One a line.
  std::string text() const {
    std::string all;
    for (const std::string& note : lines_) all += (all.empty() ? "" : "\n") + note;
    return more_ ? all + "\nThere are more notes than these." : all;
  }

 private:
  static constexpr std::size_t most = 25;

  std::vector<std::string> lines_;
  bool more_ = false;
};

/// The start of `text`, on one line, to be shown in a message.
inline std::string excerpt(std::string_view text, std::size_t bytes = 100) {
  std::string shown(utf8::prefix(text, bytes));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' '; }, ' ');
  return shown.size() < text.size() ? shown + "..." : shown;
}

}  // namespace sluice::mybatis
