#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sluice::mybatis {

/// An element, or a run of text if it has no name. Lines count from 1.
struct Element {
  std::string name{};
  std::string text{};
  std::vector<std::pair<std::string, std::string>> attributes{};
  std::vector<Element> children{};
  std::size_t line = 0, last_line = 0;

  /// Empty if it is missing.
  const std::string& operator[](std::string_view attribute) const;

  bool covers(std::size_t place) const { return line <= place && place <= last_line; }
};

/// UTF-8 with `\n` line ends, from a file in UTF-8, UTF-16, or the encoding that its XML prolog declares.
/// Throws Error (`source_not_found`), naming `path`, for what is not text.
std::string decode_file(std::string bytes, std::string_view path);

/// The children of the result are all that `text` holds, which may be a fragment. Entities declared in the
/// text are expanded up to a bound, and nothing is fetched. Throws Error (`invalid_argument`); the message
/// names `origin` and the line, and shows none of the text.
Element parse_xml(std::string_view text, std::string_view origin);

}  // namespace sluice::mybatis
