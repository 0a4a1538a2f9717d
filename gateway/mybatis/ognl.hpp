#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "mybatis/budget.hpp"
#include "mybatis/value.hpp"

// The language of `test`, `collection`, <bind> and `${}`.
namespace sluice::mybatis {

struct Expression {
  enum class Kind : std::uint8_t {
    literal,
    name,
    property,      ///< The target; `text` is the name.
    index,         ///< The target and the key.
    method,        ///< The target and the arguments.
    static_field,  ///< `text` is `class@name`.
    static_call,   ///< The arguments; `text` is `class@name`.
    list,
    negation,
    conjunction,
    disjunction,
    comparison,  ///< `text` is one of == != < <= > >= in !in.
    arithmetic,  ///< `text` is the operator.
    choice,
    assignment,
    unsupported,  ///< `text` names the construct.
    malformed,    ///< `text` says why.
  };

  Kind kind = Kind::literal;
  std::string text{};
  Value value{};
  std::vector<Expression> operands{};
  unsigned height = 1;
};

/// Never throws for bad text: the result is then `malformed`.
Expression parse_ognl(std::string_view text);

struct Evaluation {
  Value value;
  /// Why MyBatis would throw. The value is then the one that the author most likely means.
  std::string fault;
  /// What only the running application could evaluate. The value is then worthless.
  std::string unsupported;
  /// A coercion that takes authors by surprise.
  std::string surprise;

  /// As a `test` judges the value.
  bool holds() const;
};

using Variables = std::function<Value(std::string_view name)>;

Evaluation evaluate(const Expression& expression, const Variables& variables, Budget& budget);

}  // namespace sluice::mybatis
