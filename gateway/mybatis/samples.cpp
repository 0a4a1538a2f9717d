#include "mybatis/samples.hpp"

#include <algorithm>
#include <set>

#include "mybatis/names.hpp"

namespace sluice::mybatis {
namespace {

constexpr std::size_t most_tries_for_a_test = 200;

bool leaves_out(const Value& value) {
  return value.is(Value::Kind::null) || (value.is_text() && value.text().empty()) ||
         (value.is_collection() && value.items().empty());
}

bool is_list(const Input& input) {
  const bool may_be_array = input.has_length && !input.stand_in && !input.java.known();
  return input.items != nullptr ||
         (input.members.empty() && (input.java.is_list() || may_be_array) && !input.bound);
}

std::string_view name_for_sample(const Input& input) {
  if (!input.name.empty() || input.parent == nullptr) return input.name;
  return input.column.empty() ? name_for_sample(*input.parent) : input.column;
}

/// Steps through all combinations of `places`, each below its bound; false once all have been seen.
bool advance(std::vector<std::size_t>& places, const std::vector<std::size_t>& bounds) {
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (++places[i] < bounds[i]) return true;
    places[i] = 0;
  }
  return false;
}

}  // namespace

Samples::Samples(Project& project, const Script& script, const Inputs& inputs)
    : script_(script),
      inputs_(inputs),
      options_(inputs.all.size()),
      tests_of_(inputs.all.size()),
      enum_constants_(inputs.all.size()),
      satisfied_(inputs.tests.size()),
      usual_(inputs.all.size()) {
  for (const Input& input : inputs.all) {
    const bool plain = type_named(input.java.type.name) != ValueType::unknown || !input.members.empty();
    const JavaClass* type = plain ? nullptr : class_of(project, input.java);
    // MyBatis-Plus stores an enum's @EnumValue, not its name.
    if (type != nullptr && !type->constants.empty() &&
        std::ranges::none_of(type->fields,
                             [](const JavaField& field) { return field.annotation("EnumValue") != nullptr; }))
      enum_constants_[input.number] = type->constants.front().name;
    list_options(input);
  }
  for (std::size_t test = 0; test < inputs.tests.size(); ++test) {
    for (const Input* input : inputs.tests[test].inputs) tests_of_[input->number].push_back(test);
    satisfy(test);
  }
}

void Samples::list_options(const Input& input) {
  std::vector<Value>& options = options_[input.number];
  options.emplace_back();
  if (input.settled) return;
  const auto offer = [&](const Value& value) {
    if (std::find(options.begin() + 1, options.end(), value) == options.end()) options.push_back(value);
  };
  const bool single = !is_list(input) && input.members.empty();
  const Value sample = single ? sample_of(input, 0) : Value();
  for (const Value& value : input.compared) {
    if (single && !leaves_out(value)) offer(value);
  }
  if (sample.is(Value::Kind::boolean)) offer(Value::boolean(false));
  // A primitive is never null.
  const bool primitive = single && type_named(input.java.type.name) != ValueType::unknown &&
                         input.java.scope != nullptr && input.java.type.name[0] >= 'a' &&
                         input.java.type.name.find('.') == std::string::npos;
  if (!primitive) offer({});
  if (is_list(input)) offer(Value::list({}));
  if (sample.is_text()) offer(Value::string(""));
}

Value Samples::sample_of(const Input& input, int ordinal) const {
  if (input.required) return *input.required;
  const ValueType java = type_named(input.java.type.name);
  const std::string& constant = enum_constants_[input.number];
  if (input.stand_in && !input.bound) {
    const Value number = Value::number(input.stand_in->text());
    return number.is(Value::Kind::integer) && java != ValueType::text ? number : *input.stand_in;
  }
  if (!constant.empty() && input.declared != ValueType::integer) return Value::string(constant);
  const std::string_view name = name_for_sample(input);
  // A Boolean in a BIT or TINYINT column is still tested as a Boolean.
  for (const ValueType type :
       {java == ValueType::boolean ? java : input.declared, java, input.implied, type_suggested_by(name)}) {
    if (type != ValueType::unknown) return sample_value(type, name, ordinal);
  }
  const ValueType of_column = type_suggested_by(input.column);
  return sample_value(
      of_column, of_column == ValueType::unknown ? name : std::string(name) + '_' + input.column, ordinal);
}

Value Samples::value_of(const Input& input, const Choice& choice, int ordinal) const {
  budget_.spend(Budget::step * 4);
  if (const std::uint8_t option = choice[input.number]; option > 0) return options_[input.number][option];
  if (input.required) return *input.required;
  if (input.keyed && input.members.empty()) {
    return Value::map({inputs_.key_column},
                      {input.items != nullptr ? value_of(*input.items, choice) : Value::integer(1)});
  }
  std::vector<Value> values;
  if (is_list(input)) {
    if (input.items == nullptr) return Value::list({Value::integer(1), Value::integer(2)});
    // Two items show the separator. Where lists nest, only the innermost has two.
    const Input& item = *input.items;
    const bool nests = is_list(item) || std::ranges::any_of(item.members, [](const Input* member) {
                         return is_list(*member);
                       });
    for (int i = 0; i < (nests ? 1 : 2); ++i) values.push_back(value_of(item, choice, i));
    return Value::list(std::move(values));
  }
  if (input.members.empty() && input.parent != nullptr) return sample_of(input, ordinal);
  std::vector<std::string> keys;
  for (const Input* member : input.members) {
    keys.push_back(member->name);
    values.push_back(value_of(*member, choice, ordinal));
  }
  return Value::map(std::move(keys), std::move(values));
}

Value Samples::parameters(const Choice& choice) const {
  return value_of(inputs_.all.front(), choice);
}

Evaluation Samples::outcome(const Test& test, const Choice& choice) {
  const Variables variables = [&](std::string_view name) {
    if (name == "_databaseId") return Value::string(script_.database_id);
    const auto found = test.names.find(name);
    return found == test.names.end() || found->second == nullptr ? Value() : value_of(*found->second, choice);
  };
  return evaluate(test.part->expression, variables, budget_);
}

/// Changes the test's own inputs until it holds, unless that undoes an earlier one.
void Samples::satisfy(std::size_t test) {
  const auto holds = [&](std::size_t which) { return outcome(inputs_.tests[which], usual_).holds(); };
  satisfied_[test] = holds(test);
  if (satisfied_[test]) return;
  const std::vector<Input*>& free = inputs_.tests[test].inputs;
  std::vector<std::size_t> places(free.size()), bounds;
  std::set<std::size_t> affected;
  for (const Input* input : free) {
    const auto& options = options_[input->number];
    bounds.push_back(static_cast<std::size_t>(std::find_if(options.begin() + 1, options.end(), leaves_out) -
                                              options.begin()));
    affected.insert(tests_of_[input->number].begin(), tests_of_[input->number].end());
  }
  budget_.spend(usual_.size() + affected.size());
  const Choice before = usual_;
  for (std::size_t tries = 0; tries < most_tries_for_a_test && advance(places, bounds); ++tries) {
    for (std::size_t i = 0; i < free.size(); ++i)
      usual_[free[i]->number] = static_cast<std::uint8_t>(places[i]);
    satisfied_[test] = holds(test) && std::ranges::all_of(affected, [&](std::size_t other) {
                         return !satisfied_[other] || holds(other);
                       });
    if (satisfied_[test]) return;
  }
  usual_ = before;
}

/// The usual option, and then one for each other way in which the tests can come out.
std::vector<std::uint8_t> Samples::telling_options(const Input& input) {
  const std::vector<std::size_t>& tests = tests_of_[input.number];
  const std::vector<Value>& options = options_[input.number];
  // Where a test has other inputs too, those may hide a difference.
  const bool shared =
      std::ranges::any_of(tests, [&](std::size_t test) { return inputs_.tests[test].inputs.size() > 1; });
  std::vector<std::uint8_t> telling;
  std::set<std::string> seen;
  Choice choice = usual_;
  for (std::size_t step = 0; step < options.size(); ++step) {
    const auto option = static_cast<std::uint8_t>((usual_[input.number] + step) % options.size());
    const bool empty_list = option > 0 && options[option].is(Value::Kind::list);
    if (step > 0 && tests.empty() && !(empty_list && input.looped)) continue;
    choice[input.number] = option;
    std::string outcomes = empty_list && input.looped ? "e" : "";
    for (const std::size_t test : tests) {
      const Evaluation found = outcome(inputs_.tests[test], choice);
      outcomes += !found.fault.empty() ? 'x' : found.holds() ? '1' : '0';
    }
    if (step > 0 && outcomes.find('x') != std::string::npos && !shared) continue;
    if (seen.insert(outcomes).second ||
        (shared && !(options[option].is_text() && leaves_out(options[option]))))
      telling.push_back(option);
  }
  return telling;
}

Samples::Combinations Samples::combinations(std::size_t most) {
  std::vector<std::pair<std::size_t, std::vector<std::uint8_t>>> axes;
  Choice off = usual_;
  for (const Input& input : inputs_.all) {
    std::vector<std::uint8_t> options = telling_options(input);
    if (options.size() < 2) continue;
    const auto absent = std::find_if(options.begin() + 1, options.end(), [&](std::uint8_t option) {
      return option > 0 && leaves_out(options_[input.number][option]);
    });
    // A bean stays, since leaving out its properties turns off as much, and nothing throws.
    if (input.members.empty()) off[input.number] = absent == options.end() ? options.back() : *absent;
    axes.emplace_back(input.number, std::move(options));
  }

  Combinations found;
  std::set<Choice> seen;
  const auto offer = [&](const Choice& choice) {
    if (seen.contains(choice)) return;
    found.complete = found.choices.size() < most;
    if (found.complete) found.choices.push_back(*seen.insert(choice).first);
  };
  offer(usual_);
  offer(off);
  for (const Choice* start : {&off, &usual_}) {
    for (const auto& axis : axes) {
      Choice choice = *start;
      for (const std::uint8_t option : axis.second) {
        choice[axis.first] = option;
        offer(choice);
      }
    }
  }
  std::vector<std::size_t> places(axes.size()), bounds;
  bounds.reserve(axes.size());
  for (const auto& axis : axes) bounds.push_back(axis.second.size());
  for (Choice choice = usual_; found.complete && advance(places, bounds); offer(choice)) {
    for (std::size_t i = 0; i < axes.size(); ++i) choice[axes[i].first] = axes[i].second[places[i]];
  }
  return found;
}

std::vector<std::string> Samples::differences(const Choice& choice) const {
  std::vector<std::string> found;
  for (const Input& input : inputs_.all) {
    if (choice[input.number] != usual_[input.number])
      found.push_back(input.path() + " = " + excerpt(value_of(input, choice).json(), 40));
  }
  return found;
}

}  // namespace sluice::mybatis
