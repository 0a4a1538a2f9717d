#include "bridge/plain_sql.hpp"

#include <charconv>
#include <cmath>
#include <map>

#include "bridge/letters.hpp"

namespace sluice::bridge {
namespace {

/// A parameter is written out at each of its placeholders.
constexpr std::size_t most_plain_bytes = std::size_t{64} << 20;

/// SQLite does not round every decimal to the nearest real, but it scales by powers of two exactly.
std::string sqlite_real(double real) {
  int exponent = 0;
  const auto mantissa = static_cast<std::int64_t>(std::ldexp(std::frexp(real, &exponent), 53));
  std::string product = "1.0 * " + std::to_string(mantissa);
  for (exponent -= 53; exponent != 0;) {
    const int step = std::clamp(exponent, -62, 62);
    product += (step > 0 ? " * " : " / ") + std::to_string(std::int64_t{1} << std::abs(step));
    exponent -= step;
  }
  return product;
}

std::string sqlite_constant(const sluice_value& value) {
  const std::string_view text = sdk::view(value);
  if (value.kind == SLUICE_BOOLEAN) return text == "true" ? "1 + 0" : "0 + 0";
  if (value.kind != SLUICE_NUMBER) return replaced(enclosed(text, '\''), {"\0", 1}, "' || char(0) || '");
  std::int64_t integer = 0;
  const auto [stop, fault] = std::from_chars(text.begin(), text.end(), integer);
  // In ORDER BY, a bare integer would be the number of a column.
  if (stop == text.end() && fault == std::errc()) return std::to_string(integer) + " + 0";
  double real = 0;
  std::from_chars(text.begin(), text.end(), real);
  return sqlite_real(real);
}

class Speller {
 public:
  enum class Engine { postgres, sqlite, standard };

  Speller(Engine engine, const sluice_request& request, std::uint32_t flags = 0)
      : engine_(engine),
        rest_(sdk::view(request.sql)),
        parameters_(sdk::parameters(request)),
        backslash_escapes_(flags & SLUICE_BACKSLASH_ESCAPES),
        bracket_quotes_(flags & SLUICE_BRACKET_QUOTES) {}

  PlainSql spell() && {
    if (contains(rest_, {"\0", 1})) throw sdk::Failure{"the statement holds the character NUL"};
    for (bool ended = false; !rest_.empty();) {
      if (contains(spaces, rest_.substr(0, 1))) {
        out_ += take(1);
      } else if (rest_.starts_with("--")) {
        line_comment();
      } else if (rest_.starts_with("/*")) {
        block_comment();
      } else if (skip(";")) {
        ended = !plain_.verb.empty();
      } else if (ended) {
        throw sdk::Failure{"only one statement can be run at a time"};
      } else {
        token();
      }
    }
    if (depth_ != 0) throw unbalanced();
    plain_.text = std::move(out_);
    return std::move(plain_);
  }

 private:
  static sdk::Failure unbalanced() { return {"the statement's parentheses do not match"}; }
  static sdk::Failure unended() { return {"a string, a quoted name or a comment does not end"}; }
  static sdk::Failure ambiguous(std::string_view what) {
    return {"the statement is refused, because the database's library might misread " + std::string(what)};
  }

  char peek(std::size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_while(auto holds) {
    return take(static_cast<std::size_t>(std::ranges::find_if_not(rest_, holds) - rest_.begin()));
  }

  std::string_view take_word() {
    return take_while([](char c) { return is_letter(c) || is_digit(c) || c == '$'; });
  }

  bool skip(std::string_view text) { return rest_.starts_with(text) && !take(text.size()).empty(); }

  /// A comment may be a hint to the planner or a note for the server's log, so its words stay.
  void put_comment(std::string_view open, std::string_view words, std::string_view close) {
    out_ += open;
    for (const char c : words) out_ += contains("'\"`[]{}?;$\\*/\r", {&c, 1}) ? ' ' : c;
    out_ += close;
  }

  void line_comment() {
    skip("--");
    put_comment("--", take(rest_.find_first_of(engine_ == Engine::sqlite ? "\n" : "\r\n")), "\n");
  }

  void block_comment() {
    std::size_t end = 2;
    for (int open = 1; open > 0 && end < rest_.size();) {
      const std::string_view pair = rest_.substr(end, 2);
      const int change = pair == "*/" ? -1 : pair == "/*" && engine_ != Engine::sqlite ? 1 : 0;
      open += change;
      end += change != 0 ? 2 : 1;
      if (open > 0 && end >= rest_.size() && engine_ != Engine::sqlite) throw unended();
    }
    put_comment("/*", take(end).substr(2), "*/");
  }

  void token() {
    const char c = peek();
    if (is_letter(c)) return word();
    if (is_digit(c)) return number();
    if (c == '\'') return string("");
    if (c == '"') return void(out_ += enclosed(take_quoted('"'), '"'));
    if (c == '[' && bracket_quotes_) return void(out_ += '[' + replaced(take_quoted(']'), "]", "]]") + ']');
    if (c == '{' || c == '}') throw ambiguous("a brace outside a string");
    if (engine_ == Engine::postgres && c == '$') return dollar();
    if (engine_ == Engine::sqlite && (c == '`' || c == '[')) return sqlite_name();
    if (engine_ == Engine::sqlite && contains("?:@$", {&c, 1})) return sqlite_placeholder();
    if (engine_ == Engine::standard && (c == '`' || rest_.starts_with("//") || rest_.starts_with("$$")))
      throw ambiguous("`, // or $$ outside a string");

    depth_ += (c == '(') - (c == ')');
    if (depth_ < 0) throw unbalanced();
    plain_.has_question_mark |= c == '?';
    out_ += take(1);
    // PostgreSQL's ODBC driver rewrites @@identity.
    if (engine_ == Engine::postgres && c == '@' && is_letter(peek())) out_ += ' ';
  }

  void word() {
    const std::string_view word = take_word();
    if (plain_.verb.empty()) plain_.verb = lowered(word);
    if (engine_ != Engine::postgres) return void(out_ += word);
    if (contains(word, "$")) return void(out_ += ' ' + enclosed(lowered(word), '"') + ' ');
    if (is_among(word, {"u", "U"}) && rest_.starts_with("&'") && skip("&")) return string("u&");
    if (peek() == '\'' && is_among(lowered(word), {"b", "e", "n", "x"})) return string(lowered(word));
    out_ += word;
  }

  void number() {
    out_ += take_while([](char c) { return is_letter(c) || is_digit(c) || c == '.'; });
    if (peek() == '$' || (peek() == '\'' && !is_digit(out_.back()))) throw ambiguous("what follows a number");
  }

  /// What stands between the quotes. With `escapes` it keeps them, but never as `\'` or `\\`.
  std::string take_quoted(char quote, bool escapes = false) {
    std::string content;
    for (take(1);;) {
      if (rest_.empty()) throw unended();
      if (escapes && skip("\\\\")) {
        content += "\\134";
      } else if (escapes && skip("\\'")) {
        content += '\'';
      } else if (const char c = take(1)[0]; c != quote || skip({&quote, 1})) {
        content += c;
      } else {
        return content;
      }
    }
  }

  /// In PostgreSQL a string goes on in the next if a line ends between them.
  bool skip_to_continuation() {
    std::size_t at = 0;
    while ((at = rest_.find_first_not_of(spaces, at)) != rest_.npos && rest_.substr(at, 2) == "--")
      at = rest_.find_first_of("\r\n", at);
    if (at == rest_.npos || rest_[at] != '\'' || rest_.substr(0, at).find_first_of("\r\n") == rest_.npos)
      return false;
    take(at);
    return true;
  }

  void string(const std::string& prefix) {
    if (engine_ != Engine::postgres) return void(out_ += enclosed(take_quoted('\''), '\''));
    const bool is_plain = prefix.empty() || prefix == "n";
    const bool escapes = prefix == "e" || (is_plain && backslash_escapes_);
    std::string content;
    do {
      content += take_quoted('\'', escapes);
    } while (skip_to_continuation());

    if (!out_.empty() && (is_letter(out_.back()) || contains("'&", {&out_.back(), 1}))) out_ += ' ';
    if (prefix == "n") out_ += "nchar ";
    if (escapes) {
      out_ += 'E' + enclosed(content, '\'');
    } else if (is_plain) {
      out_ += postgres_string(content);
    } else if (contains(content, "\\'") || content.ends_with('\\')) {
      throw ambiguous("a backslash before a quote");
    } else {
      out_ += prefix + enclosed(content, '\'');
    }
  }

  void dollar() {
    if (is_digit(peek(1))) return take(1), put_parameter(take_while(is_digit));
    const std::string_view start = rest_;
    take(1);
    const std::size_t tag = take_while([](char c) { return is_letter(c) || is_digit(c); }).size();
    if (!skip("$")) throw ambiguous("a lone $");
    const std::size_t end = rest_.find(start.substr(0, tag + 2));
    if (end == rest_.npos) throw unended();
    // The comments keep it from continuing a string, or being continued.
    out_ += " /**/" + postgres_string(take(end)) + "/**/";
    take(tag + 2);
  }

  void sqlite_name() {
    std::string name;
    if (skip("[")) {
      name = take(rest_.find(']'));
      if (!skip("]")) throw unended();
    } else {
      name = take_quoted('`');
    }
    // Double quotes are the last resort, since SQLite takes them for a string if there is no such column.
    const bool is_simple = name.find_first_of("'\"`{}?;-/") == name.npos;
    out_ += ' ' + enclosed(name, is_simple ? '`' : '"') + ' ';
  }

  void sqlite_placeholder() {
    std::size_t number = highest_number_ + 1;
    if (skip("?")) {
      const std::string_view digits = take_while(is_digit);
      std::from_chars(digits.begin(), digits.end(), number);
    } else {
      std::string name(take(1));
      number = numbers_.try_emplace(name.append(take_word()), number).first->second;
      if (peek() == '(' || peek() == ':') throw ambiguous("the name of a parameter");
    }
    highest_number_ = std::max(highest_number_, number);
    put_parameter(std::to_string(number));
  }

  void put_parameter(std::string_view digits) {
    std::size_t number = 0;
    std::from_chars(digits.begin(), digits.end(), number);
    if (number == 0 || number > parameters_.size())
      throw sdk::Failure{"there is no parameter " + std::string(digits.substr(0, 20))};
    const sluice_value& value = parameters_[number - 1];
    if (engine_ == Engine::postgres && contains(sdk::view(value), {"\0", 1}))
      throw sdk::Failure{"a parameter holds the character NUL"};
    out_ += '(';
    out_ += value.kind == SLUICE_NULL     ? "NULL"
            : engine_ == Engine::postgres ? postgres_string(sdk::view(value))
                                          : sqlite_constant(value);
    out_ += ')';
    if (out_.size() > most_plain_bytes)
      throw sdk::Failure{"with its parameters, the statement is over 64 MiB"};
  }

  const Engine engine_;
  std::string_view rest_;
  const std::span<const sluice_value> parameters_;
  const bool backslash_escapes_, bracket_quotes_;
  std::string out_;
  PlainSql plain_;
  int depth_ = 0;
  std::size_t highest_number_ = 0;
  std::map<std::string, std::size_t> numbers_;
};

}  // namespace

PlainSql plain_postgres(const sluice_request& request, bool backslash_escapes) {
  return Speller(Speller::Engine::postgres, request, backslash_escapes ? SLUICE_BACKSLASH_ESCAPES : 0)
      .spell();
}

PlainSql plain_sqlite(const sluice_request& request) {
  return Speller(Speller::Engine::sqlite, request).spell();
}

PlainSql plain_standard(std::string_view sql, bool bracket_quotes) {
  return Speller(Speller::Engine::standard, sdk::request(sql), bracket_quotes ? SLUICE_BRACKET_QUOTES : 0)
      .spell();
}

std::string postgres_string(std::string_view text) {
  if (!contains(text, "\\")) return enclosed(text, '\'');
  return 'E' + enclosed(replaced(text, "\\", "\\134"), '\'');
}

}  // namespace sluice::bridge
