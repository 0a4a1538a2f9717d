#include "sql/named_parameters.hpp"

#include <fmt/core.h>

#include <array>

#include "base/text.hpp"
#include "sql/builtin_lists.hpp"
#include "sql/keyword.hpp"
#include "sql/lexer.hpp"
#include "sql/literals.hpp"

namespace sluice::sql {
namespace {

bool has_array_literals(const Syntax& syntax) {
  return syntax.dialect->name == "postgres";
}

class Filler {
 public:
  Filler(std::string_view sql, const Syntax& syntax) {
    statement_.syntax = syntax;
    tokenize(statement_, sql, /*question_marks_are_parameters=*/false);
  }

  std::string fill(const Bind& bind) {
    const std::vector<Token>& tokens = statement_.tokens;
    for (std::size_t i = 0, brackets = 0; i + 1 < tokens.size(); ++i) {
      const Token& token = tokens[i];
      if (token.kind == TokenKind::open) opened_.push_back(i);
      if (token.kind == TokenKind::close && !opened_.empty()) opened_.pop_back();
      if (token.kind == TokenKind::open_bracket) ++brackets;
      if (token.kind == TokenKind::close_bracket && brackets > 0) --brackets;
      if (token.kind == TokenKind::placeholder) {
        if (!token.value.starts_with(':')) refuse_text(statement_, token.span, "write a parameter as :name");
        replace(i, i, bind);
      } else if (token.kind == TokenKind::colon && tokens[i + 1].kind == TokenKind::word &&
                 tokens[i + 1].span.begin == token.span.end &&
                 !(brackets > 0 && i > 0 && ends_a_bound(tokens[i - 1]))) {
        replace(i, i + 1, bind);
      }
    }
    return text_.append(statement_.source.substr(copied_));
  }

 private:
  /// The colon in `items[1:n]` is that of a slice.
  static bool ends_a_bound(const Token& token) {
    return token.is_name() || token.kind == TokenKind::number || token.kind == TokenKind::close;
  }

  const Token& before(std::size_t i, std::size_t steps = 1) const {
    return steps <= i ? statement_.tokens[i - steps] : statement_.tokens.back();
  }

  /// Whether the place of those tokens tells nothing of their type.
  bool takes_any_type(std::size_t first, std::size_t last) const {
    const Token& next = statement_.tokens[last + 1];
    if (next.keyword == "is"_kw) return true;
    const bool is_argument =
        (before(first).kind == TokenKind::open || before(first).kind == TokenKind::comma) &&
        (next.kind == TokenKind::close || next.kind == TokenKind::comma);
    return is_argument && !opened_.empty() &&
           lists_word("concat concat_ws format", to_lower(before(opened_.back()).value));
  }

  /// The name is spelt by the tokens from `first` to `last`.
  void replace(std::size_t first, std::size_t last, const Bind& bind) {
    const std::vector<Token>& tokens = statement_.tokens;
    const std::string_view name = statement_.text({tokens[first].span.begin + 1, tokens[last].span.end});
    const bool enclosed = before(first).kind == TokenKind::open && tokens[last + 1].kind == TokenKind::close;
    const std::size_t to_in = enclosed ? 2 : 1;
    if (before(first, to_in).keyword != "in"_kw) {
      const Bound bound = bind(name, /*as_list=*/false);
      return put(first, last, next_placeholder(bound.type, takes_any_type(first, last)));
    }

    std::string list;
    const Bound bound = bind(name, /*as_list=*/true);
    for (std::size_t i = 0; i < bound.count; ++i)
      list.append(i == 0 ? "" : ", ").append(next_placeholder(bound.type));
    const bool negated = before(first, to_in + 1).keyword == "not"_kw;
    first -= to_in;
    last += enclosed ? 1 : 0;
    if (!list.empty()) return put(first, last, "IN (" + list + ')');
    // No engine but SQLite takes `IN ()`, and `NOT IN (NULL)` would match no row.
    if (!has_array_literals(statement_.syntax))
      return put(first, last, "IN (SELECT NULL FROM (SELECT 1 AS n) t WHERE 1 = 0)");
    put(negated ? first - 1 : first, last, negated ? "<> ALL ('{}')" : "= ANY ('{}')");
  }

  /// An engine that infers a parameter's type would take 7.5 beside an integer column for a bad integer, and
  /// finds none for `$1 IS NULL`. So a number gets the type that its literal would have.
  std::string next_placeholder(Bound::Type type, bool needs_type = false) {
    if (!statement_.syntax.dialect->numbered_parameters) return "?";
    constexpr std::array names = {"text", "integer", "bigint", "numeric"};
    std::string placeholder = fmt::format("${}", ++placeholders_);
    if (type == Bound::Type::other && !needs_type) return placeholder;
    return fmt::format("CAST({} AS {})", placeholder, names.at(static_cast<std::size_t>(type)));
  }

  void put(std::size_t first, std::size_t last, std::string_view replacement) {
    text_.append(statement_.text({copied_, statement_.tokens[first].span.begin}));
    text_.append(text_.ends_with(' ') ? "" : " ").append(replacement);
    copied_ = statement_.tokens[last].span.end;
  }

  Statement statement_;
  std::vector<std::size_t> opened_;  ///< The parentheses around the token at hand.
  std::string text_;
  std::uint32_t copied_ = 0;
  std::size_t placeholders_ = 0;
};

}  // namespace

std::string fill_named(std::string_view sql, const Syntax& syntax, const Bind& bind) {
  return Filler(sql, syntax).fill(bind);
}

std::string array_text(const Syntax& syntax, std::span<const std::string> items) {
  if (!has_array_literals(syntax)) return {};
  std::vector<std::string> parts;
  for (const std::string& item : items) parts.push_back(array_item(item));
  return '{' + join(parts, ",") + '}';
}

std::vector<const Dialect*> possible_dialects(std::string_view of_driver) {
  const Dialect* usual = &dialect_or_standard(of_driver);
  if (usual->name == "mysql") return {usual, find_dialect("mariadb")};
  if (usual->name != "standard") return {usual};
  return {usual, find_dialect("postgres"), find_dialect("mariadb"), find_dialect("mysql"),
          find_dialect("sqlite")};
}

}  // namespace sluice::sql
