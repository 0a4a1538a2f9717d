#include "config/faults.hpp"

#include <algorithm>
#include <vector>

#include "base/text.hpp"

namespace sluice::config {

void Faults::add(std::size_t line, std::string_view message) {
  std::string text = file_ + (line == whole_file ? "" : ":" + std::to_string(line)) + ": ";
  text += message;
  const auto is_control = [](unsigned char c) { return c < ' '; };
  std::replace_if(text.begin(), text.end(), is_control, '?');
  by_line_.emplace(line, std::move(text));
}

void Faults::throw_if_any() const {
  std::vector<std::string> lines;
  for (const auto& [line, text] : by_line_) lines.push_back(text);
  if (!lines.empty()) throw BadSettings(join(lines, "\n"));
}

}  // namespace sluice::config
