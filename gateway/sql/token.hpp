#pragma once

#include <cstdint>
#include <string_view>

namespace sluice::sql {

enum class Keyword : std::uint16_t;

/// Byte offsets into the text that was given to `parse`.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  bool operator==(const Span&) const = default;
};

enum class TokenKind : std::uint8_t {
  end,
  word,
  quoted_name,
  string,
  number,
  placeholder,
  variable,  ///< MySQL's `@name` and `@@name`.
  symbol,    ///< An operator such as `<=` or `::`, but not `*`.
  star,
  comma,
  dot,
  colon,
  semicolon,
  open,
  close,
  open_bracket,
  close_bracket,
  open_brace,
  close_brace,
};

struct Token {
  TokenKind kind = TokenKind::end;
  /// On a `(`: what it encloses is a query.
  bool opens_query = false;
  /// On a word that stands where it could be one.
  Keyword keyword{};
  /// On a `(`: the index of its `)`.
  std::uint32_t partner = 0;
  Span span;
  /// A name without its quotes and folded as the engine folds it; else the token as written.
  std::string_view value;

  bool is_name() const { return kind == TokenKind::word || kind == TokenKind::quoted_name; }
  bool is_symbol(std::string_view symbol) const { return kind == TokenKind::symbol && value == symbol; }
};

}  // namespace sluice::sql
