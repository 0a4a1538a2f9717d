#pragma once

#include <initializer_list>
#include <string_view>

#include "base/json_text.hpp"

namespace sluice::tools {

/// Text of whole lines within a number of bytes, counted as it is sent.
class Lines {
 public:
  explicit Lines(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  /// False if it does not fit, and then for every later one.
  bool add(std::string_view line) {
    if (full_) return false;
    const std::size_t before = size();
    append_json_escaped(text_.escaped, line);
    text_.escaped += "\\n";
    full_ = size() > most_bytes_;
    if (full_) text_.escaped.resize(before);
    return !full_;
  }

  bool full() const { return full_; }
  std::size_t size() const { return text_.escaped.size(); }
  std::size_t room() const { return most_bytes_ - size(); }

  friend JsonText joined(std::initializer_list<const Lines*> parts);

 private:
  std::size_t most_bytes_;
  JsonText text_;
  bool full_ = false;
};

inline JsonText joined(std::initializer_list<const Lines*> parts) {
  JsonText text;
  for (const Lines* part : parts) text.escaped += part->text_.escaped;
  return text;
}

}  // namespace sluice::tools
