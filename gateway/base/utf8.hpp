#pragma once

#include <cstddef>
#include <string_view>

namespace sluice::utf8 {

/// The length in bytes of the character that starts `text`, or 0 if it does not start with valid UTF-8.
std::size_t character_length(std::string_view text);

bool is_valid(std::string_view text);

/// The longest start of `text` that has at most `bytes` bytes and splits no character.
std::string_view prefix(std::string_view text, std::size_t bytes);

}  // namespace sluice::utf8
