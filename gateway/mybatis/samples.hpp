#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "mybatis/inputs.hpp"

namespace sluice::mybatis {

/// Makes up parameters for a statement. They are real values, so what they render can really happen.
class Samples {
 public:
  /// For each input, the place of its value among its options.
  using Choice = std::vector<std::uint8_t>;

  Samples(Project& project, const Script& script, const Inputs& inputs);

  /// Nothing is null in it, and as many tests hold as can.
  const Choice& usual() const { return usual_; }

  struct Combinations {
    std::vector<Choice> choices;
    bool complete = true;
  };

  /// Up to `most` choices that differ in what the tests see, the usual one first. If there are more, these
  /// are all branches on, all off, and then the nearest to each.
  Combinations combinations(std::size_t most);

  Value parameters(const Choice& choice) const;

  /// How `choice` differs from the usual, each as `name = null`.
  std::vector<std::string> differences(const Choice& choice) const;

 private:
  Value value_of(const Input& input, const Choice& choice, int ordinal = 0) const;
  Value sample_of(const Input& input, int ordinal) const;
  void list_options(const Input& input);
  Evaluation outcome(const Test& test, const Choice& choice);
  void satisfy(std::size_t test);
  std::vector<std::uint8_t> telling_options(const Input& input);

  const Script& script_;
  const Inputs& inputs_;
  /// For each input. The first stands for its sample; those that leave it out come last.
  std::vector<std::vector<Value>> options_;
  std::vector<std::vector<std::size_t>> tests_of_;
  std::vector<std::string> enum_constants_;
  std::vector<bool> satisfied_;
  Choice usual_;
  mutable Budget budget_;
};

}  // namespace sluice::mybatis
