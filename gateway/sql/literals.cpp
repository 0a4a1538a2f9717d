#include "sql/literals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/crypto.hpp"
#include "base/error.hpp"
#include "base/utf8.hpp"

namespace sluice::sql {
namespace {

/// How a string takes a character that cannot stand for itself.
enum class Escaping { none, e_string, backslash, replace_calls };

/// The patterns take hexadecimal digits. An empty one means that the dialect has no such form.
struct LiteralForms {
  std::string_view dialect;
  Escaping escaping;
  std::string_view character_function;
  std::string_view binary;
  std::string_view bytes_as_text;
  std::string_view yes = "TRUE", no = "FALSE";
};

constexpr std::array<LiteralForms, 6> literal_forms{{
    {"postgres", Escaping::e_string, "", "decode('{}', 'hex')", ""},
    {"mysql", Escaping::backslash, "", "X'{}'", "_utf8mb4 X'{}'"},
    {"mariadb", Escaping::backslash, "", "X'{}'", "_utf8mb4 X'{}'"},
    // In SQLite, TRUE means a column of that name if there is one.
    {"sqlite", Escaping::replace_calls, "char", "X'{}'", "CAST(X'{}' AS TEXT)", "1", "0"},
    {"duckdb", Escaping::replace_calls, "chr", "unhex('{}')", ""},
    {"standard", Escaping::none, "", "X'{}'", ""},
}};

const LiteralForms& literal_forms_of(const Syntax& syntax) {
  return *std::ranges::find(literal_forms, syntax.dialect->name, &LiteralForms::dialect);
}

bool is_control_byte(char byte) {
  return static_cast<unsigned char>(byte) < 0x20 || byte == 0x7f;
}

std::string escape_of(char byte) {
  if (byte == '\n') return "\\n";
  if (byte == '\r') return "\\r";
  if (byte == '\t') return "\\t";
  return fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
}

/// In quotes, with each byte as `spell` appends it.
std::string in_quotes(std::string_view text, auto spell) {
  std::string literal = "'";
  for (const char byte : text) {
    if (byte == '\'') literal += '\'';
    spell(literal, byte);
  }
  return literal += '\'';
}

std::string with_backslashes(std::string_view text) {
  return in_quotes(text, [](std::string& out, char byte) {
    if (byte == '\\') out += '\\';
    is_control_byte(byte) ? out += escape_of(byte) : out += byte;
  });
}

/// `replace('a\nb', '\n', char(10))`: unlike a chain of `||`, it does not get deeper as the text grows.
std::string with_replace_calls(std::string_view text, std::string_view character_function) {
  // A backslash of the text's own is marked too, and restored last, so that no two parts can form a mark.
  std::array<bool, 128> marked{};
  std::string literal = in_quotes(text, [&](std::string& out, char byte) {
    if (!is_control_byte(byte) && byte != '\\') {
      out += byte;
      return;
    }
    marked.at(static_cast<std::size_t>(byte)) = true;
    out += escape_of(byte);
  });
  const auto restore = [&](char byte) {
    if (!marked.at(static_cast<std::size_t>(byte))) return;
    literal = fmt::format("replace({}, '{}', {}({}))", literal, escape_of(byte), character_function, +byte);
  };
  for (char byte = 0; byte < 0x20; ++byte) restore(byte);
  restore(0x7f);
  restore('\\');
  return literal;
}

std::string bytes_as_text(const LiteralForms& forms, std::string_view text) {
  if (forms.bytes_as_text.empty()) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("A string of the {} dialect cannot hold a NUL character or invalid UTF-8.",
                            forms.dialect));
  }
  return fmt::format(fmt::runtime(forms.bytes_as_text), crypto::hex(text));
}

}  // namespace

std::string string_literal(const Syntax& syntax, std::string_view text) {
  const LiteralForms& forms = literal_forms_of(syntax);
  const bool has_nul = text.find('\0') != std::string_view::npos;
  if (!utf8::is_valid(text) || (has_nul && forms.escaping != Escaping::replace_calls))
    return bytes_as_text(forms, text);

  const bool has_controls = std::ranges::any_of(text, is_control_byte);
  const bool has_escapes = syntax.backslash_escapes && text.find('\\') != std::string_view::npos;
  if (forms.escaping == Escaping::e_string && (has_controls || has_escapes))
    return 'E' + with_backslashes(text);
  if (forms.escaping == Escaping::replace_calls && has_controls)
    return with_replace_calls(text, forms.character_function);
  if (forms.escaping == Escaping::backslash && has_controls) {
    const bool all_have_escapes = std::ranges::all_of(text, [](char byte) {
      return !is_control_byte(byte) || byte == '\n' || byte == '\r' || byte == '\t';
    });
    return syntax.backslash_escapes && all_have_escapes ? with_backslashes(text) : bytes_as_text(forms, text);
  }
  return in_quotes(
      text, [&](std::string& out, char byte) { out.append(has_escapes && byte == '\\' ? 2 : 1, byte); });
}

std::string binary_literal(const Syntax& syntax, std::string_view bytes) {
  return fmt::format(fmt::runtime(literal_forms_of(syntax).binary), crypto::hex(bytes));
}

std::string_view boolean_literal(const Syntax& syntax, bool value) {
  const LiteralForms& forms = literal_forms_of(syntax);
  return value ? forms.yes : forms.no;
}

bool is_number_literal(std::string_view text) {
  const auto accept = [&](std::string_view any_of) {
    const bool found = !text.empty() && any_of.find(text.front()) != std::string_view::npos;
    text.remove_prefix(found ? 1 : 0);
    return found;
  };
  const auto digits = [&] {
    const std::size_t count = std::min(text.find_first_not_of("0123456789"), text.size());
    text.remove_prefix(count);
    return count > 0;
  };
  accept("-");
  if (!digits() || (accept(".") && !digits())) return false;
  if (accept("eE")) {
    accept("+-");
    if (!digits()) return false;
  }
  return text.empty();
}

std::string comment_text(std::string_view text) {
  // Editors, and some clients, end a line at these too.
  constexpr std::array<std::string_view, 3> line_breaks{"\u0085", "\u2028", "\u2029"};
  std::string safe;
  while (!text.empty()) {
    const std::size_t length = utf8::character_length(text);
    const std::string_view character = text.substr(0, std::max<std::size_t>(length, 1));
    if (length == 0 || is_control_byte(text.front()) || std::ranges::count(line_breaks, character) > 0) {
      for (const char byte : character) safe += escape_of(byte);
    } else {
      safe += character;
    }
    text.remove_prefix(character.size());
  }
  return safe;
}

std::string array_item(std::string_view text) {
  std::string item = "\"";
  for (const char c : text) item.append(c == '"' || c == '\\' ? "\\" : "") += c;
  return item += '"';
}

}  // namespace sluice::sql
