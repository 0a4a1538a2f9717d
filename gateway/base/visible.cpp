#include "base/visible.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <utility>

#include "base/utf8.hpp"

namespace sluice {
namespace {

/// First and last of each range.
constexpr std::array<std::pair<char32_t, char32_t>, 15> unseen_characters = {{
    {0x00, 0x08},
    {0x0b, 0x1f},
    {0x7f, 0xa0},
    {0xad, 0xad},
    {0x34f, 0x34f},
    {0x61c, 0x61c},
    {0x115f, 0x1160},
    {0x180e, 0x180e},
    {0x200b, 0x200f},
    {0x2028, 0x202e},
    {0x2060, 0x206f},
    {0x3164, 0x3164},
    {0xfeff, 0xfeff},
    {0xfff9, 0xfffb},
    {0xe0000, 0xe0fff},
}};

}  // namespace

std::string visible(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = utf8::character_length(text);
    const char* start = text.data();
    const char32_t point = length == 0 ? static_cast<unsigned char>(text[0])
                                       : boost::locale::utf::utf_traits<char>::decode_valid(start);
    const auto holds_it = [&](const auto& range) { return point >= range.first && point <= range.second; };
    if (length == 0 || std::ranges::any_of(unseen_characters, holds_it)) {
      result += fmt::format("\\u{{{:x}}}", static_cast<std::uint32_t>(point));
    } else {
      result += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

}  // namespace sluice
