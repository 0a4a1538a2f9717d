#pragma once

#include <string>
#include <string_view>

namespace sluice {

/// Appends `text` as the inside of a JSON string. A byte that is not part of valid UTF-8 is spelled out as
/// the four characters `\xNN`, so nothing is lost and the JSON stays valid; then the result is false.
bool append_json_escaped(std::string& out, std::string_view text);

/// Text held as the inside of a JSON string, so that a reply takes it with one copy and no second scan.
struct JsonText {
  std::string escaped;

  static JsonText of(std::string_view text);

  /// The text itself.
  std::string plain() const;
};

}  // namespace sluice
