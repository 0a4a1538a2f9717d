#pragma once

#include <string>
#include <string_view>

namespace sluice {

/// For a person who must judge another's text. Spells out, as `\u{1b}`, each character that a screen would
/// obey or leave out: controls other than tab and newline, marks that reorder text, and those without width.
std::string visible(std::string_view text);

}  // namespace sluice
