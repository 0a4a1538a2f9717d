#include "source/row_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <set>
#include <sluice/driver.hpp>

#include "base/json_text.hpp"
#include "base/text.hpp"

namespace sluice::source {
namespace {

enum : unsigned char { needs_escaping = 1, needs_quoting = 2 };

constexpr std::array<unsigned char, 256> needs_of_byte = [] {
  std::array<unsigned char, 256> needs{};
  for (std::size_t byte = 0; byte < needs.size(); ++byte) {
    if (byte < 0x20 || byte >= 0x80 || byte == '"' || byte == '\\') needs[byte] |= needs_escaping;
    if (byte == ',' || byte == '"' || byte == '\n' || byte == '\r') needs[byte] |= needs_quoting;
  }
  return needs;
}();

unsigned needs_of(std::string_view text) {
  unsigned needs = 0;
  for (const char byte : text) needs |= needs_of_byte[static_cast<unsigned char>(byte)];
  return needs;
}

/// Where the text goes: into a file as it is, or into the JSON string of a reply.
struct AsItIs {
  static constexpr std::string_view quote = "\"", backslash = "\\", newline = "\n";

  static bool append(std::string& out, std::string_view text) {
    out += text;
    return true;
  }

  static bool append_escaped(std::string& out, std::string_view text) {
    return append_json_escaped(out, text);
  }
};

struct InJsonString {
  static constexpr std::string_view quote = R"(\")", backslash = R"(\\)", newline = R"(\n)";

  static bool append(std::string& out, std::string_view text) { return append_json_escaped(out, text); }

  static bool append_escaped(std::string& out, std::string_view text) {
    std::string once;
    const bool valid = append_json_escaped(once, text);
    append_json_escaped(out, once);
    return valid;
  }
};

void append_hex(std::string& out, std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::size_t at = out.size();
  out.resize(at + 2 * bytes.size());
  for (const unsigned char byte : bytes) {
    out[at++] = digits[byte >> 4];
    out[at++] = digits[byte & 15];
  }
}

template <typename Place>
bool append_csv_field(std::string& out, std::string_view text, bool alone) {
  const unsigned needs = needs_of(text);
  if (needs == 0 && !text.empty()) {
    out += text;
    return true;
  }
  // Alone on a line, \. would end the data.
  if (!(needs & needs_quoting) && !text.empty() && !(alone && text == "\\.")) return Place::append(out, text);

  bool valid = true;
  out += Place::quote;
  for (std::size_t end = 0; (end = text.find('"')) != std::string_view::npos; text.remove_prefix(end + 1)) {
    valid &= Place::append(out, text.substr(0, end + 1));
    out += Place::quote;
  }
  valid &= Place::append(out, text);
  out += Place::quote;
  return valid;
}

/// Whether it is a JSON number that a reader who parses it into a double gets back unchanged.
bool fits_a_double(std::string_view number) {
  const std::string_view magnitude = number.substr(number.starts_with('-') ? 1 : 0);
  const auto digit_at = [&](std::size_t at) { return at < magnitude.size() && is_digit(magnitude[at]); };
  const std::size_t point = magnitude.find('.');
  if (!digit_at(0) || (magnitude[0] == '0' && digit_at(1)) ||
      (point != magnitude.npos && !digit_at(point + 1))) {
    return false;
  }
  if (magnitude.find_first_not_of("0123456789") == magnitude.npos) {
    constexpr std::string_view largest = "9007199254740991";
    return magnitude.size() < largest.size() || (magnitude.size() == largest.size() && magnitude <= largest);
  }
  // A double keeps any 15 digits.
  if (magnitude.size() <= 16 && point != magnitude.npos &&
      std::ranges::count_if(magnitude, [](char c) { return c < '0' || c > '9'; }) == 1) {
    return true;
  }

  double value = 0;
  const auto [end, fault] = std::from_chars(number.data(), number.data() + number.size(), value);
  if (fault != std::errc() || end != number.data() + number.size()) return false;
  std::array<char, 32> shortest{};
  char* last = std::to_chars(shortest.begin(), shortest.end(), value, std::chars_format::scientific).ptr;
  return significant_digits({shortest.begin(), last}) == significant_digits(number);
}

template <typename Place>
bool append_csv(std::string& out, std::span<const Cell> row) {
  bool valid = true;
  for (const Cell& cell : row) {
    if (&cell != row.data()) out += ',';
    if (cell.kind == SLUICE_BINARY) {
      append_hex(out.append(Place::backslash) += 'x', sdk::view(cell));
    } else if (cell.kind != SLUICE_NULL) {
      valid &= append_csv_field<Place>(out, sdk::view(cell), row.size() == 1);
    }
  }
  out += Place::newline;
  return valid;
}

template <typename Place>
bool append_json_text(std::string& out, std::string_view text) {
  bool valid = true;
  out += Place::quote;
  if (needs_of(text) & needs_escaping) {
    valid = Place::append_escaped(out, text);
  } else {
    out += text;
  }
  out += Place::quote;
  return valid;
}

template <typename Place>
bool append_json_value(std::string& out, const Cell& cell) {
  const std::string_view text = sdk::view(cell);
  if (cell.kind == SLUICE_NULL) {
    out += "null";
  } else if (cell.kind == SLUICE_BOOLEAN) {
    out += text.find_first_of("tT1") == 0 ? "true" : "false";
  } else if (cell.kind == SLUICE_BINARY) {
    append_hex(out.append(Place::quote).append(Place::backslash).append(Place::backslash) += 'x', text);
    out += Place::quote;
  } else if (cell.kind == SLUICE_NUMBER && fits_a_double(text)) {
    out += text;
  } else {
    return append_json_text<Place>(out, text);
  }
  return true;
}

}  // namespace

bool append_csv_row(std::string& out, std::span<const Cell> row) {
  return append_csv<InJsonString>(out, row);
}

bool append_json_string(std::string& out, std::string_view text) {
  return append_json_text<InJsonString>(out, text);
}

bool append_json_row(std::string& out, std::span<const Cell> row) {
  bool valid = true;
  out += '[';
  for (const Cell& cell : row) {
    if (&cell != row.data()) out += ',';
    valid &= append_json_value<InJsonString>(out, cell);
  }
  out += ']';
  return valid;
}

Lines::Lines(Format format, std::span<const std::string> names) : format_(format) {
  if (format == Format::csv) {
    std::vector<Cell> header;
    for (const std::string& name : names) header.push_back(sdk::value(name));
    append_csv<AsItIs>(header_, header);
    return;
  }
  std::set<std::string> taken(names.begin(), names.end());
  std::map<std::string_view, std::size_t> uses;
  for (const std::string& name : names) {
    std::string key = name;
    if (std::size_t& number = uses[name]; ++number > 1) {
      while (!taken.insert(key = name + '_' + std::to_string(number)).second) ++number;
    }
    append_json_text<AsItIs>(keys_.emplace_back(keys_.empty() ? "" : ","), key);
    keys_.back() += ':';
  }
}

void Lines::append(std::string& out, std::span<const Cell> row) const {
  if (format_ == Format::csv) {
    append_csv<AsItIs>(out, row);
    return;
  }
  out += '{';
  for (std::size_t column = 0; column < row.size(); ++column)
    append_json_value<AsItIs>(out += keys_[column], row[column]);
  out += "}\n";
}

}  // namespace sluice::source
