#include "base/error.hpp"
#include "mybatis/ognl.hpp"
#include "sql/fuzz_input.hpp"

using namespace sluice::mybatis;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Value parameters = parse_parameters(
      R"({"a": 1, "b": "é,x", "c": [1, 2.5, null], "d": {"e": true, "f": ""}, "g": -9223372036854775808})");
  const Variables variables = [](std::string_view name) {
    const Value* found = parameters.find(name);
    return found != nullptr ? *found : Value();
  };
  const Expression expression = parse_ognl({reinterpret_cast<const char*>(data), size});
  sluice::sql::require(expression.height <= 100);
  try {
    Budget budget(std::size_t{1} << 20);
    const Evaluation result = evaluate(expression, variables, budget);
    sluice::sql::require(expression.kind != Expression::Kind::malformed || !result.fault.empty());
    sluice::sql::require(!result.value.json().empty());
  } catch (const sluice::Error&) {
    return 0;
  }
  return 0;
}
