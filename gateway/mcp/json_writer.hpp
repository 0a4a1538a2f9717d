#pragma once

#include <string>
#include <string_view>

#include "base/json_text.hpp"
#include "mcp/rope.hpp"

namespace sluice::mcp {

/// Writes one JSON object on one line, with no tree in between. Inside an array, keys are ignored.
class JsonWriter {
 public:
  JsonWriter() { out_.append("{"); }

  JsonWriter& object(std::string_view key = {}) { return open(key, '{', '}'); }
  JsonWriter& array(std::string_view key) { return open(key, '[', ']'); }
  JsonWriter& end();

  JsonWriter& text(std::string_view key, std::string_view value);
  JsonWriter& text(std::string_view key, JsonText value);
  JsonWriter& text_if_any(std::string_view key, std::string_view value) {
    return value.empty() ? *this : text(key, value);
  }
  JsonWriter& flag(std::string_view key, bool value) { return json(key, value ? "true" : "false"); }
  JsonWriter& number(std::string_view key, double value);

  /// `value` is JSON already.
  JsonWriter& json(std::string_view key, std::string_view value);

  /// Ends whatever is open and gives up the text.
  Rope take();

 private:
  JsonWriter& open(std::string_view key, char opener, char closer);
  std::string& begin_value(std::string_view key);

  Rope out_;
  std::string closers_ = "}";
  bool first_ = true;
};

}  // namespace sluice::mcp
