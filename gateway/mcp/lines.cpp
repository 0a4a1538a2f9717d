#include "mcp/lines.hpp"

#include "base/text.hpp"

namespace sluice::mcp {

void Lines::feed(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view part = bytes.substr(0, bytes.find('\n'));
    if (!skipping_ && held_.size() + part.size() > limit_) {
      skipping_ = true;
      held_.clear();
      too_long_();
    }
    if (!skipping_) held_ += part;
    if (part.size() == bytes.size()) return;
    end_line();
    bytes.remove_prefix(part.size() + 1);
  }
}

void Lines::end_line() {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::string_view line = held_;
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  line = trim(line);
  if (!line.empty()) line_(line);
  held_.clear();
  skipping_ = false;
}

}  // namespace sluice::mcp
