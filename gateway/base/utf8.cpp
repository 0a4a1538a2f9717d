#include "base/utf8.hpp"

#include <boost/locale/utf.hpp>

namespace sluice::utf8 {

using Traits = boost::locale::utf::utf_traits<char>;

std::size_t character_length(std::string_view text) {
  const char* end = text.data();
  const auto point = Traits::decode(end, text.data() + text.size());
  return boost::locale::utf::is_valid_codepoint(point) ? static_cast<std::size_t>(end - text.data()) : 0;
}

bool is_valid(std::string_view text) {
  while (const std::size_t length = character_length(text)) text.remove_prefix(length);
  return text.empty();
}

std::string_view prefix(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  for (int back = 1; back < Traits::max_width && bytes > 0 && Traits::is_trail(text[bytes]); ++back) --bytes;
  return text.substr(0, bytes);
}

}  // namespace sluice::utf8
