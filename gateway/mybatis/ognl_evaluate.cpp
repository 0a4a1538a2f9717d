#include <algorithm>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "base/text.hpp"
#include "mybatis/names.hpp"
#include "mybatis/notes.hpp"
#include "mybatis/ognl.hpp"
#include "mybatis/ognl_methods.hpp"

namespace sluice::mybatis {
namespace {

/// OGNL's reading of a value as a number: null and blank text are 0, and a character is its code.
std::optional<double> as_double(const Value& value) {
  if (value.is_collection()) return std::nullopt;
  if (!value.is(Value::Kind::string) && !value.is(Value::Kind::decimal))
    return static_cast<double>(value.whole());
  const std::string_view digits = trim(value.text());
  double number = 0;
  const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), number).ptr;
  return end == digits.data() + digits.size() ? std::optional(number) : std::nullopt;
}

bool is_whole(const Value& value) {
  return value.is(Value::Kind::integer) || value.is(Value::Kind::boolean) || value.is(Value::Kind::character);
}

bool is_numeric(const Value& value) {
  return is_whole(value) || value.is(Value::Kind::decimal);
}

/// As `and`, `or`, `!` and `?:` judge: unlike for a whole test, only the string "true" counts as true.
bool is_true_operand(const Value& value) {
  if (value.is(Value::Kind::string)) return equal_ignoring_case(value.text(), "true");
  return value.is_collection() || value.is(Value::Kind::subquery) || as_double(value) != 0.0;
}

class Evaluator {
  using Kind = Expression::Kind;

 public:
  Evaluator(const Variables& variables, Budget& budget) : variables_(variables), budget_(budget) {}

  Evaluation run(const Expression& expression) {
    result_.value = value_of(expression);
    return std::move(result_);
  }

 private:
  Value fail(std::string cause) {
    if (result_.fault.empty()) result_.fault = std::move(cause);
    return {};
  }

  Value give_up(std::string_view construct) {
    if (result_.unsupported.empty()) result_.unsupported = excerpt(construct);
    return {};
  }

  Value value_of(const Expression& node) {
    budget_.spend(Budget::step + node.text.size());
    const auto& operands = node.operands;
    switch (node.kind) {
      case Kind::literal:
        return node.value;
      case Kind::name:
        return variables_(node.text);
      case Kind::negation:
        return Value::boolean(!is_true_operand(value_of(operands[0])));
      case Kind::conjunction:
      case Kind::disjunction: {
        Value last;
        for (const Expression& operand : operands) {
          last = value_of(operand);
          if (is_true_operand(last) == (node.kind == Kind::disjunction)) break;
        }
        return last;
      }
      case Kind::choice:
        return value_of(operands[is_true_operand(value_of(operands[0])) ? 1 : 2]);
      case Kind::assignment:
        result_.surprise = "a single = assigns; == compares";
        return value_of(operands[1]);
      case Kind::static_field:
        return give_up('@' + node.text);
      case Kind::unsupported:
        return give_up(node.text);
      case Kind::malformed:
        return fail("it is not valid OGNL: " + node.text);
      default:
        return apply(node);
    }
  }

  /// For the kinds that evaluate all their operands.
  Value apply(const Expression& node) {
    std::vector<Value> values;
    values.reserve(node.operands.size());
    for (const Expression& operand : node.operands) values.push_back(value_of(operand));
    if (node.kind == Kind::comparison) return Value::boolean(compare(node.text, values[0], values[1]));
    if (node.kind == Kind::property || node.kind == Kind::index || node.kind == Kind::method) {
      return member(node, values[0], std::span(values).subspan(1));
    }
    for (const Value& value : values) budget_.spend(value.weight());
    if (node.kind == Kind::arithmetic) return calculate(node.text, values[0], values[1]);
    if (node.kind == Kind::list) {
      // A list that a <bind> nests in itself again and again would exhaust the stack.
      return std::ranges::any_of(values, &Value::is_collection) ? give_up("a list of lists")
                                                                : Value::list(std::move(values));
    }
    const std::string_view name = std::string_view(node.text).substr(node.text.find('@') + 1);
    const auto known = call_static(name, values);
    if (!known) return give_up('@' + node.text + "()");
    result_.surprise = std::string(name) + "() is taken to do what its name says";
    return *known;
  }

  Value member(const Expression& node, const Value& target, std::span<const Value> arguments) {
    if (target.is(Value::Kind::null)) {
      if (!result_.unsupported.empty()) return {};
      const std::string& owner = node.operands[0].text;
      return fail((owner.empty() ? "an operand" : excerpt(owner)) + " is null");
    }
    if (node.kind == Kind::property) return property(target, node.text);
    if (node.kind == Kind::index) return call(target, "get", arguments);
    if (node.text == "equals" && arguments.size() == 1) note_character(target, arguments[0]);
    return call(target, node.text, arguments);
  }

  Value call(const Value& target, const std::string& name, std::span<const Value> arguments) {
    if (!is_among(name, "get size isEmpty containsKey")) budget_.spend(target.weight());
    for (const Value& argument : arguments) budget_.spend(argument.weight());
    try {
      const auto known = call_method(target, name, arguments);
      if (known) budget_.spend(name == "get" ? 0 : known->weight());
      if (!known && name == "size") return fail("size() is called on what is no collection");
      return known ? *known : give_up(name + "()");
    } catch (const std::out_of_range&) {
      return fail("an index is out of range");
    }
  }

  Value property(const Value& target, const std::string& name) {
    if (const Value* found = target.find(name)) return *found;
    if (name == "isEmpty" || name == "empty") return call(target, "isEmpty", {});
    // OGNL calls a method that is written as a property.
    if (names_getter(name) || (target.is_text() && is_among(name, "length trim")))
      return call(target, name, {});
    if (target.is(Value::Kind::map)) {
      if (name == "keys" || name == "keySet") return call(target, "keySet", {});
      return name == "size" || name == "values" ? call(target, name, {}) : Value();
    }
    // JSON does not tell an array, which has a length, from a list.
    if (target.is(Value::Kind::list) && (name == "size" || name == "length")) return call(target, "size", {});
    return fail(excerpt(target.json(), 30) + " has no property " + excerpt(name));
  }

  void note_character(const Value& a, const Value& b) {
    if (a.is_text() && b.is_text() && a.kind() != b.kind() && a.text() == b.text()) {
      result_.surprise = "'" + a.text() + "' is a char, which never equals a String: put it in double quotes";
    }
  }

  /// Below, at or above zero; nothing where OGNL throws.
  std::optional<int> order(const Value& a, const Value& b) {
    const auto sign = [](const auto& x, const auto& y) { return x < y ? -1 : x == y ? 0 : 1; };
    if (is_whole(a) && is_whole(b)) return sign(a.whole(), b.whole());
    if (a.kind() == b.kind() && (a.is(Value::Kind::string) || a.is(Value::Kind::null)))
      return sign(a.text(), b.text());
    const auto x = as_double(a), y = as_double(b);
    if ((is_numeric(a) || is_numeric(b)) && x && y) return sign(*x, *y);

    const std::string pair = excerpt(a.json(), 30) + " with " + excerpt(b.json(), 30);
    if (!a.is_text() || !b.is_text()) {
      fail("it cannot compare " + pair);
      return std::nullopt;
    }
    fail("it compares " + pair +
         " as numbers, since one character in single quotes is a char (unless the parameter is one too, use "
         "double quotes)");
    return sign(a.text(), b.text());
  }

  bool equal(const Value& a, const Value& b) {
    if (a.is(Value::Kind::null) || b.is(Value::Kind::null)) return a.kind() == b.kind();
    if (a.is(Value::Kind::subquery) || b.is(Value::Kind::subquery)) return false;
    const bool by_equals = !is_numeric(a) && !is_numeric(b);
    budget_.spend(by_equals ? std::min(a.weight(), b.weight()) : a.weight() + b.weight());
    if (by_equals) return a == b;
    const bool same = order(a, b) == 0;
    if (!same) note_character(a, b);
    if (same && ((a.is_text() && a.text().empty()) || (b.is_text() && b.text().empty()))) {
      result_.surprise = "in OGNL, 0 and false equal ''";
    }
    return same;
  }

  bool compare(std::string_view symbol, const Value& a, const Value& b) {
    if (symbol == "==" || symbol == "!=") return equal(a, b) == (symbol == "==");
    if (symbol.ends_with("in")) {
      budget_.spend(b.weight());
      const auto items = b.is_collection() ? b.items() : std::span(&b, b.is(Value::Kind::null) ? 0 : 1);
      return std::ranges::any_of(items, [&](const Value& item) { return equal(a, item); }) ==
             (symbol == "in");
    }
    budget_.spend(a.weight() + b.weight());
    const std::optional<int> sign = order(a, b);
    return sign && (*sign == 0 ? symbol.ends_with('=') : (*sign < 0) == symbol.starts_with('<'));
  }

  Value calculate(std::string_view symbol, const Value& a, const Value& b) {
    const bool numbers =
        is_numeric(a) && is_numeric(b) && a.is(Value::Kind::character) == b.is(Value::Kind::character);
    if (symbol == "+" && !numbers) {
      if ((is_numeric(a) && b.is(Value::Kind::null)) || (is_numeric(b) && a.is(Value::Kind::null))) {
        fail("it adds null to a number or a char");
      }
      return Value::string(a.java_text() + b.java_text());
    }
    if (is_whole(a) && is_whole(b)) return calculate_whole(symbol, a.whole(), b.whole());
    const auto x = as_double(a), y = as_double(b);
    if (!x || !y) return fail("an operand of " + std::string(symbol) + " is not a number");
    if (symbol.find_first_of("+-*/") != 0) {
      const auto whole = [](double real) {
        return std::abs(real) < 9e18 ? static_cast<std::int64_t>(real) : 0;
      };
      return calculate_whole(symbol, whole(*x), whole(*y));
    }
    return Value::decimal(symbol == "+"   ? *x + *y
                          : symbol == "-" ? *x - *y
                          : symbol == "*" ? *x * *y
                                          : *x / *y);
  }

  /// It wraps around, as Java's `long` does.
  Value calculate_whole(std::string_view symbol, std::int64_t a, std::int64_t b) {
    const auto x = static_cast<std::uint64_t>(a), y = static_cast<std::uint64_t>(b);
    const auto wrapped = [](std::uint64_t bits) { return Value::integer(static_cast<std::int64_t>(bits)); };
    switch (symbol.front()) {
      case '+':
        return wrapped(x + y);
      case '-':
        return wrapped(x - y);
      case '*':
        return wrapped(x * y);
      case '&':
        return wrapped(x & y);
      case '|':
        return wrapped(x | y);
      case '^':
        return wrapped(x ^ y);
      case '<':
        return wrapped(x << (y & 63));
      case '>':
        return symbol == ">>" ? Value::integer(a >> (y & 63)) : wrapped(x >> (y & 63));
      default:
        if (b == 0) return fail("it divides by zero");
        if (b == -1) return wrapped(symbol == "/" ? -x : 0);
        return Value::integer(symbol == "/" ? a / b : a % b);
    }
  }

  const Variables& variables_;
  Budget& budget_;
  Evaluation result_;
};

}  // namespace

bool Evaluation::holds() const {
  return value.is_text() || is_true_operand(value);
}

Evaluation evaluate(const Expression& expression, const Variables& variables, Budget& budget) {
  return Evaluator(variables, budget).run(expression);
}

}  // namespace sluice::mybatis
