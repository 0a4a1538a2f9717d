#include "state/password_tokens.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace sluice::state {
namespace {

using sql::Token;
using sql::TokenKind;

class PasswordTokens {
 public:
  explicit PasswordTokens(const sql::Statement& statement)
      : statement_(statement),
        tokens_(statement.tokens),
        marks_(tokens_.size()),
        followed_(marks_),
        grouped_(marks_) {
    bool in_login = false;
    for (std::size_t i = 0; i + 1 < tokens_.size(); ++i) {
      const bool announces = is_password_name(i);
      in_login = (in_login && kind(i) != TokenKind::semicolon) ||
                 (is(i, {"identified"}) && is(i + 1, {"by", "with", "via"})) ||
                 (i > 0 && is(i - 1, {"set"}) && is(i, {"password"}) && is(i + 1, {"for"}));
      if (announces) mark_operand_before(i);
      if (kind(i) == TokenKind::open) mark_listed_values(i);
      if (in_login && is(i, {"by"}) && kind(i + 1) == TokenKind::word &&
          !is(i + 1, {"password", "random", "values"}) && is(i - 1, {"identified"}))
        marks_[i + 1] = true;
      if (announces || (in_login && is(i, {"by", "using", "as", "replace", "="}))) mark_value_after(i);
    }
  }

  std::vector<bool> take() { return std::move(marks_); }

 private:
  TokenKind kind(std::size_t i) const { return tokens_[i].kind; }

  bool is(std::size_t i, std::initializer_list<std::string_view> words) const {
    return (kind(i) == TokenKind::word || kind(i) == TokenKind::symbol) && is_one_of(tokens_[i].value, words);
  }

  bool is_double_quoted(std::size_t i) const { return statement_.text(tokens_[i].span).starts_with('"'); }

  bool is_password_name(std::size_t i) const {
    std::string_view name = tokens_[i].value;
    if (kind(i) == TokenKind::string) {
      if (!is_double_quoted(i)) return false;
      name.remove_suffix(1);
    }
    return kind(i) != TokenKind::placeholder && names_a_password(name);
  }

  /// A short number is a flag or a length.
  void mark_if_value(std::size_t i) {
    if (kind(i) == TokenKind::string || kind(i) == TokenKind::placeholder ||
        (kind(i) == TokenKind::number && tokens_[i].value.size() > 3)) {
      marks_[i] = true;
    }
  }

  /// Returns the index of the `)`. What a subquery holds is not a password.
  std::size_t mark_group(std::size_t open) {
    const std::size_t close = tokens_[open].partner;
    if (grouped_[open]) return close;
    for (std::size_t i = open; i < close; ++i) {
      if (tokens_[i].opens_query) i = tokens_[i].partner;
      grouped_[i] = true;
      mark_if_value(i);
    }
    return close;
  }

  /// `PASSWORD 'x'`, `password = crypt('x', ...)`, `lower(password) LIKE 'x' || '%'`, `"password": "x"`.
  void mark_value_after(std::size_t announcer) {
    if (followed_[announcer]) return;
    bool has_operator = !is_password_name(announcer);
    std::size_t i = announcer + 1;
    if (kind(i) == TokenKind::quoted_name && is_double_quoted(i)) marks_[i] = true;
    for (; kind(i) != TokenKind::end; ++i) {
      const TokenKind next = kind(i + 1);
      followed_[i - 1] = true;
      if (kind(i) == TokenKind::open) {
        i = mark_group(i);
      } else if (kind(i) == TokenKind::symbol || kind(i) == TokenKind::colon) {
        has_operator = true;
        if (next == TokenKind::quoted_name && is_double_quoted(i + 1) &&
            is(i, {"="}) == (kind(i) != TokenKind::colon) && kind(i + 2) != TokenKind::dot)
          marks_[++i] = true;
      } else if (kind(i) == TokenKind::word) {
        const bool is_cast = is(i - 1, {"::"});
        const bool leads_to_value = has_operator && (next == TokenKind::open || next == TokenKind::string) &&
                                    kind(i - 1) != TokenKind::string && kind(i - 1) != TokenKind::close &&
                                    kind(i - 1) != TokenKind::placeholder;
        if (is(i, {"like", "ilike", "in", "not", "is", "distinct", "to", "binary", "default", "replace",
                   "regexp", "glob"})) {
          has_operator = true;
        } else if (!is_cast && !leads_to_value && !(is(i, {"from"}) && is(i - 1, {"distinct"}))) {
          break;
        }
      } else if (kind(i) == TokenKind::string || kind(i) == TokenKind::placeholder ||
                 kind(i) == TokenKind::number) {
        mark_if_value(i);
      } else if (kind(i) != TokenKind::close || has_operator ||
                 (announcer > 0 && kind(announcer - 1) == TokenKind::comma)) {
        break;
      }
    }
  }

  /// `'x' = u.password`.
  void mark_operand_before(std::size_t name) {
    if (name >= 2 && kind(name - 1) == TokenKind::dot) name -= 2;
    if (name >= 2 && is(name - 1, {"=", "<>", "!="})) mark_if_value(name - 2);
  }

  /// `(name, password) VALUES ('a', 'x'), ...`, `... SELECT 'a', 'x'` and `(name, password) = ('a', 'x')`.
  void mark_listed_values(std::size_t open) {
    std::vector<bool> is_secret;
    std::size_t i = open + 1;
    for (; tokens_[i].is_name(); i += 2) {
      is_secret.push_back(is_password_name(i));
      if (kind(i + 1) != TokenKind::comma) break;
    }
    if (++i != tokens_[open].partner || std::ranges::count(is_secret, true) == 0) return;
    if (is(++i, {"overriding"}) && i + 3 < tokens_.size()) i += 3;
    if (is(i, {"select"})) {
      mark_row(i + 1, is_secret);
      return;
    }
    if (!is(i, {"values", "value", "="})) return;
    do {
      if (is(++i, {"row"})) ++i;
      if (kind(i) != TokenKind::open) return;
      mark_row(i + 1, is_secret);
      i = tokens_[i].partner + 1;
    } while (kind(i) == TokenKind::comma);
  }

  void mark_row(std::size_t i, const std::vector<bool>& is_secret) {
    for (std::size_t column = 0; column < is_secret.size(); ++i) {
      if (kind(i) == TokenKind::close || kind(i) == TokenKind::end || is(i, {"from", "where", "select"}))
        return;
      if (kind(i) == TokenKind::comma) {
        ++column;
      } else if (kind(i) == TokenKind::open) {
        i = is_secret[column] ? mark_group(i) : tokens_[i].partner;
      } else if (is_secret[column]) {
        mark_if_value(i);
        if (kind(i) == TokenKind::quoted_name && is_double_quoted(i)) marks_[i] = true;
      }
    }
  }

  const sql::Statement& statement_;
  const std::vector<Token>& tokens_;
  std::vector<bool> marks_;
  /// These keep the time linear.
  std::vector<bool> followed_, grouped_;
};

}  // namespace

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view other) { return equal_ignoring_case(word, other); });
}

bool names_a_password(std::string_view name) {
  constexpr std::array<std::string_view, 4> endings = {"password", "passwd", "passphrase", "pwd"};
  return std::ranges::any_of(endings, [&](std::string_view ending) {
    return name.size() >= ending.size() &&
           equal_ignoring_case(name.substr(name.size() - ending.size()), ending);
  });
}

std::vector<bool> password_tokens(const sql::Statement& statement) {
  return PasswordTokens(statement).take();
}

}  // namespace sluice::state
