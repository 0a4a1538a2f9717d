#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>

#include "base/utf8.hpp"
#include "mybatis/names.hpp"
#include "mybatis/notes.hpp"
#include "mybatis/ognl.hpp"

namespace sluice::mybatis {
namespace {

constexpr unsigned max_ognl_depth = 100;
constexpr std::size_t max_ognl_bytes = std::size_t{64} << 10;

class OgnlParser {
  using Kind = Expression::Kind;

  struct Operator {
    std::string_view symbol, word;
    int precedence;
    Kind kind;
  };

  /// A symbol stands before any that it starts with.
  static constexpr std::array<Operator, 20> operators{{
      {"||", "or", 1, Kind::disjunction},   {"&&", "and", 2, Kind::conjunction},
      {"|", "bor", 3, Kind::arithmetic},    {"^", "xor", 4, Kind::arithmetic},
      {"&", "band", 5, Kind::arithmetic},   {"==", "eq", 6, Kind::comparison},
      {"!=", "neq", 6, Kind::comparison},   {"<<", "shl", 8, Kind::arithmetic},
      {">>>", "ushr", 8, Kind::arithmetic}, {">>", "shr", 8, Kind::arithmetic},
      {"<=", "lte", 7, Kind::comparison},   {">=", "gte", 7, Kind::comparison},
      {"<", "lt", 7, Kind::comparison},     {">", "gt", 7, Kind::comparison},
      {"in", "in", 7, Kind::comparison},    {"+", "+", 9, Kind::arithmetic},
      {"-", "-", 9, Kind::arithmetic},      {"*", "*", 10, Kind::arithmetic},
      {"/", "/", 10, Kind::arithmetic},     {"%", "%", 10, Kind::arithmetic},
  }};
  static constexpr Operator not_in{"!in", "", 7, Kind::comparison};

 public:
  explicit OgnlParser(std::string_view text) : rest_(text) {}

  Expression whole() {
    if (rest_.size() > max_ognl_bytes) throw std::invalid_argument("it is longer than 64 KiB");
    Expression found = assignment();
    skip_blanks();
    if (!rest_.empty()) unexpected();
    return found;
  }

 private:
  template <typename... Operands>
  static Expression node(Kind kind, std::string_view text, Operands... operands) {
    Expression made{.kind = kind, .text = std::string(text)};
    (adopt(made, std::move(operands)), ...);
    return made;
  }

  static void adopt(Expression& parent, Expression child) {
    parent.height = std::max(parent.height, child.height + 1);
    limit(parent.height);
    parent.operands.push_back(std::move(child));
  }

  static void limit(unsigned depth) {
    if (depth > max_ognl_depth) throw std::invalid_argument("it nests more than 100 levels deep");
  }

  [[noreturn]] void unexpected() const {
    throw std::invalid_argument(rest_.empty() ? "it ends too soon"
                                              : "unexpected `" + excerpt(rest_, 20) + '`');
  }

  void skip_blanks() {
    while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
  }

  bool take(std::string_view token) {
    skip_blanks();
    if (!rest_.starts_with(token) || (is_name_part(token.front()) && leading_name(rest_) != token))
      return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) unexpected();
  }

  std::string_view name() {
    skip_blanks();
    const std::string_view found = leading_name(rest_);
    if (found.empty()) unexpected();
    rest_.remove_prefix(found.size());
    return found;
  }

  std::string class_name() {
    std::string found(name());
    while (take(".")) found += '.' + std::string(name());
    return found;
  }

  Expression assignment() {
    limit(++depth_);
    Expression found = binary(1);
    if (take("?")) {
      Expression yes = assignment();
      expect(":");
      found = node(Kind::choice, "", std::move(found), std::move(yes), assignment());
    } else if (take("=")) {
      found = node(Kind::assignment, "", std::move(found), assignment());
    }
    --depth_;
    return found;
  }

  const Operator* take_operator() {
    for (const Operator& candidate : operators) {
      if (take(candidate.symbol) || take(candidate.word)) return &candidate;
    }
    return (take("not") || take("!")) && take("in") ? &not_in : nullptr;
  }

  Expression binary(int loosest) {
    Expression left = unary();
    for (;;) {
      const std::string_view before = rest_;
      const Operator* found = take_operator();
      if (found == nullptr || found->precedence < loosest) {
        rest_ = before;
        return left;
      }
      const bool chains = found->kind == Kind::conjunction || found->kind == Kind::disjunction;
      if (!chains || left.kind != found->kind) left = node(found->kind, found->symbol, std::move(left));
      adopt(left, binary(found->precedence + 1));
    }
  }

  Expression unary() {
    limit(++depth_);
    Expression found;
    if (take("!") || take("not")) {
      found = node(Kind::negation, "", unary());
    } else if (take("-")) {
      found = negated(unary());
    } else if (take("~")) {
      found = node(Kind::arithmetic, "^", unary(), Expression{.value = Value::integer(-1)});
    } else if (take("+")) {
      found = unary();
    } else {
      found = chain();
      if (take("instanceof")) found = node(Kind::unsupported, "instanceof " + class_name(), std::move(found));
    }
    --depth_;
    return found;
  }

  static Expression negated(Expression operand) {
    if (operand.value.is_number() && !operand.value.java_text().starts_with('-')) {
      return {.value = Value::number('-' + operand.value.java_text())};
    }
    return node(Kind::arithmetic, "-", Expression{.value = Value::integer(0)}, std::move(operand));
  }

  Expression with_items(Expression parent, std::string_view close) {
    if (take(close)) return parent;
    do adopt(parent, assignment());
    while (take(","));
    expect(close);
    return parent;
  }

  Expression chain() {
    Expression found = primary();
    for (;;) {
      if (take("[")) {
        found = node(Kind::index, "", std::move(found), assignment());
        expect("]");
      } else if (!take(".")) {
        return found;
      } else if (take("{")) {
        if (!take("?") && !take("^")) take("$");
        with_items({}, "}");
        found = node(Kind::unsupported, "a projection or selection", std::move(found));
      } else {
        const std::string_view member = name();
        found = take("(") ? with_items(node(Kind::method, member, std::move(found)), ")")
                          : node(Kind::property, member, std::move(found));
      }
    }
  }

  Expression primary() {
    if (take("(")) {
      Expression inner = assignment();
      expect(")");
      return inner;
    }
    if (take("{")) return with_items(node(Kind::list, ""), "}");
    if (take("@")) return static_member();
    if (take("#")) return node(Kind::unsupported, '#' + std::string(name()));
    if (take("new")) {
      Expression made = node(Kind::unsupported, "new " + class_name());
      expect("(");
      return with_items(std::move(made), ")");
    }
    if (rest_.starts_with('\'') || rest_.starts_with('"')) return quoted();
    if (!rest_.empty() && (is_digit(rest_[0]) || rest_[0] == '.')) return number();
    const std::string_view word = name();
    if (word == "null") return {};
    if (word == "true" || word == "false") return {.value = Value::boolean(word == "true")};
    return take("(") ? with_items(node(Kind::method, word, node(Kind::name, "_parameter")), ")")
                     : node(Kind::name, word);
  }

  Expression static_member() {
    std::string member = rest_.starts_with('@') ? "java.lang.Math" : class_name();
    expect("@");
    member += '@' + std::string(name());
    return take("(") ? with_items(node(Kind::static_call, member), ")") : node(Kind::static_field, member);
  }

  Expression quoted() {
    const char quote = rest_.front();
    std::size_t end = 1;
    while (end < rest_.size() && rest_[end] != quote) end += rest_[end] == '\\' ? 2 : 1;
    if (end >= rest_.size()) throw std::invalid_argument("a quote is not closed");
    std::string text = unescape_java(rest_.substr(1, end - 1));
    rest_.remove_prefix(end + 1);
    const bool single = quote == '\'' && !text.empty() && utf8::character_length(text) == text.size();
    return {.value = Value::string(std::move(text), single ? Value::Kind::character : Value::Kind::string)};
  }

  Expression number() {
    const char* const end = rest_.data() + rest_.size();
    const bool hex = rest_.starts_with("0x") || rest_.starts_with("0X");
    std::int64_t whole = 0;
    double real = 0;
    const auto as_whole = std::from_chars(rest_.data() + (hex ? 2 : 0), end, whole,
                                          hex               ? 16
                                          : rest_[0] == '0' ? 8
                                                            : 10);
    const auto as_real = std::from_chars(rest_.data(), end, real);
    const bool is_whole = as_whole.ec == std::errc() && as_whole.ptr >= as_real.ptr;
    if (!is_whole && as_real.ec != std::errc()) unexpected();
    rest_ = {is_whole ? as_whole.ptr : as_real.ptr, end};
    const std::string_view suffix = leading_name(rest_);
    if (is_among(suffix, "l h d f b")) rest_.remove_prefix(1);
    return {.value = is_whole && !is_among(suffix, "d f b") ? Value::integer(whole) : Value::decimal(real)};
  }

  std::string_view rest_;
  unsigned depth_ = 0;
};

}  // namespace

Expression parse_ognl(std::string_view text) {
  try {
    return OgnlParser(text).whole();
  } catch (const std::invalid_argument& fault) {
    return {.kind = Expression::Kind::malformed, .text = fault.what()};
  }
}

}  // namespace sluice::mybatis
