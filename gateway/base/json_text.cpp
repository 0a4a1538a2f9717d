#include "base/json_text.hpp"

#include <fmt/core.h>

#include <iterator>
#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "base/utf8.hpp"

namespace sluice {
namespace {

void append_escape(std::string& out, unsigned char byte) {
  switch (byte) {
    case '"':
      out += "\\\"";
      break;
    case '\\':
      out += "\\\\";
      break;
    case '\n':
      out += "\\n";
      break;
    case '\r':
      out += "\\r";
      break;
    case '\t':
      out += "\\t";
      break;
    default:
      fmt::format_to(std::back_inserter(out), "\\u{:04x}", byte);
  }
}

}  // namespace

bool append_json_escaped(std::string& out, std::string_view text) {
  bool valid = true;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte >= 0x20 && byte < 0x80 && byte != '"' && byte != '\\') {
      ++at;
    } else if (const std::size_t length = byte >= 0x80 ? utf8::character_length(text.substr(at)) : 0) {
      at += length;
    } else {
      out.append(text, copied, at - copied);
      copied = ++at;
      if (byte < 0x80) {
        append_escape(out, byte);
      } else {
        fmt::format_to(std::back_inserter(out), "\\\\x{:02x}", byte);
        valid = false;
      }
    }
  }
  out.append(text, copied);
  return valid;
}

JsonText JsonText::of(std::string_view text) {
  JsonText result;
  append_json_escaped(result.escaped, text);
  return result;
}

std::string JsonText::plain() const {
  return Json::parse('"' + escaped + '"').get<std::string>();
}

}  // namespace sluice
