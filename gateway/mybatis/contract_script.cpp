#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "mybatis/contract.hpp"
#include "mybatis/names.hpp"

namespace sluice::mybatis {
namespace {

using advice::Severity;

class ScriptChecker {
 public:
  ScriptChecker(Project& project, const Script& script, const Inputs& inputs, Remarks& remarks)
      : project_(project), script_(script), inputs_(inputs), remarks_(remarks) {}

  void run() {
    check_part(script_.body);
    if (script_.key) check_part(script_.key->body);
    for (const Input& input : inputs_.all) check_input(input);
    for (const Test& test : inputs_.tests) check_comparisons(test);
    for (const Splice& splice : inputs_.splices) check_splice(splice);
  }

 private:
  void add(Severity severity, std::string_view rule, const Part& part, std::string reason, std::string fix) {
    remarks_.add(severity, rule, *part.mapper, part.line, std::move(reason), std::move(fix));
  }

  void check_part(const Part& part) {
    if (part.kind == Part::Kind::unresolved) {
      std::vector<std::string> ids;
      for (const Element& element : part.mapper->elements) {
        if (element.name == "sql") ids.push_back(element["id"]);
      }
      add(Severity::high, "unresolved-refid", part, "There is no <sql> fragment " + part.text + '.',
          suggestion(part.text, ids, "Define it, or give its namespace."));
    }
    if (part.kind == Part::Kind::unknown)
      add(Severity::high, "unknown-element", part, "MyBatis has no <" + part.name + ">.",
          "Correct or remove it.");
    check_expression(part, part.expression);
    for (const Part& child : part.children) check_part(child);
  }

  void check_expression(const Part& part, const Expression& node) {
    using Kind = Expression::Kind;
    if (node.kind == Kind::malformed)
      add(Severity::high, "invalid-expression", part,
          "`" + excerpt(part.text) + "` is not OGNL: " + node.text + '.', "Correct it.");
    if (node.kind == Kind::assignment)
      add(Severity::high, "assignment-in-test", part, "`" + excerpt(part.text) + "` assigns with =.",
          "Compare with ==.");
    for (const Expression& operand : node.operands) check_expression(part, operand);
  }

  void check_comparisons(const Test& test) {
    for (const Input* input : test.inputs) {
      const ValueType type = type_named(input->java.type.name);
      const bool is_char = is_among(input->java.type.name, "char Character");
      if (!input->character.empty() && !is_char &&
          test.part->text.find('\'' + input->character + '\'') != std::string::npos) {
        add(Severity::high, "char-comparison", *test.part,
            fmt::format("'{}' is a char in OGNL, so comparing {} with it is false or throws.",
                        input->character, input->path()),
            fmt::format("Write '{0}'.toString(), or \"{0}\" inside single quotes.", input->character));
      }
      if (type == ValueType::unknown || type == ValueType::text ||
          test.part->text.find("''") == std::string::npos)
        continue;
      if (std::find(input->compared.begin(), input->compared.end(), Value::string("")) ==
          input->compared.end())
        continue;
      const bool throws = type >= ValueType::date;
      add(throws ? Severity::high : Severity::low, "empty-string-test", *test.part,
          fmt::format("{} has the type {}: {}.", input->path(), input->java.type.name,
                      throws ? "comparing it with '' throws"
                             : "0 and false equal '' in OGNL, so they count as not given"),
          "Test only for null.");
    }
  }

  void check_input(const Input& input) {
    const Signature& signature = inputs_.signature;
    const bool at_root = input.depth == 1;
    // A lone `${name}` may be a property of MyBatis's configuration.
    const bool configurable = at_root && input.stand_in && !input.bound;
    if (input.instead) {
      const bool of_method = at_root && !signature.root.known();
      std::vector<std::string> names = *input.instead;
      if (of_method)
        std::erase_if(names, [](const std::string& name) {
          return is_digit(name.back()) &&
                 (is_digit(name.front()) || name.starts_with("param") || name.starts_with("arg"));
        });
      remarks_.add(configurable ? Severity::medium : Severity::high,
                   of_method ? "unknown-param" : "unknown-property", *input.mapper, input.line,
                   of_method
                       ? fmt::format("The method has no parameter {}; it has {}.", input.name,
                                     names.empty() ? "none" : join(names))
                       : fmt::format("{} has no property {}.", input.parent->java.type.name, input.name),
                   suggestion(input.name, names, of_method ? "Name one with @Param." : "Correct the name."));
    } else if (at_root && !input.name.empty() && is_digit(input.name.front()) &&
               signature.named[input.name].known()) {
      remarks_.add(Severity::medium, "missing-param", *input.mapper, input.line,
                   "MyBatis knows a parameter as " + input.name +
                       " only before 3.4.2, or with useActualParamName off.",
                   "Name it with @Param.");
    } else if (at_root && std::ranges::count(signature.unannotated, input.name) > 0) {
      remarks_.add(
          Severity::medium, "missing-param", *input.mapper, input.line,
          input.name + " has no @Param, so MyBatis knows its name only if it is compiled with -parameters.",
          "Add @Param(\"" + input.name + "\").");
    }
  }

  void check_splice(const Splice& splice) {
    const Part& part = *splice.part;
    if (part.expression.kind == Expression::Kind::literal || splice.is_count) return;
    const std::string shown = "${" + excerpt(trim(part.text)) + '}';
    const TypeUse java = splice.input != nullptr ? splice.input->java : TypeUse();
    const ValueType type = type_named(java.type.name);
    const JavaClass* own = type == ValueType::unknown ? class_of(project_, java) : nullptr;
    if ((type != ValueType::unknown && type != ValueType::text) ||
        (own != nullptr && !own->constants.empty())) {
      return add(Severity::low, "injection", part,
                 shown + " is pasted into the SQL, though the type " + java.type.name +
                     " cannot carry an injection.",
                 "Use #{} for a value.");
    }
    if (splice.input != nullptr && splice.input->instead && splice.input->depth == 1) {
      return add(Severity::low, "injection", part,
                 shown +
                     " is pasted into the SQL, but from no parameter, so it is taken to be a property of "
                     "MyBatis's configuration.",
                 "Keep user input out of that.");
    }
    const bool generated = shown.starts_with("${ew.") || (splice.input != nullptr && splice.input->settled);
    if (generated && !framework_splices_.insert(shown).second) return;
    add(generated ? Severity::low : Severity::high, "injection", part,
        shown + (generated ? " pastes in SQL that a framework builds."
                           : " is pasted into the SQL unescaped, so whoever controls it can inject SQL."),
        generated ? "Keep user input out of its column names."
                  : "Use #{} for a value, and choose names from a fixed list.");
  }

  Project& project_;
  const Script& script_;
  const Inputs& inputs_;
  Remarks& remarks_;
  /// Those already reported; generated criteria repeat theirs in every branch.
  std::set<std::string> framework_splices_;
};

}  // namespace

void check_script(Project& project, const Script& script, const Inputs& inputs, Remarks& remarks) {
  ScriptChecker(project, script, inputs, remarks).run();
}

}  // namespace sluice::mybatis
