#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "mybatis/sample_values.hpp"
#include "mybatis/script.hpp"
#include "mybatis/signature.hpp"

namespace sluice::mybatis {

/// A parameter, a property of one, or the items of a collection, with all that a statement shows of it.
struct Input {
  std::size_t number = 0, depth = 0;
  Input* parent = nullptr;
  std::string name;  ///< Empty for the root and for items.
  std::vector<Input*> members;
  Input* items = nullptr;
  /// Where it is first used.
  const Mapper* mapper = nullptr;
  std::size_t line = 0;

  TypeUse java;
  /// The Java source has no such name; these are the ones that it has.
  std::optional<std::vector<std::string>> instead;

  ValueType declared = ValueType::unknown;  ///< In its `#{}`.
  ValueType implied = ValueType::unknown;   ///< By a test or the SQL around it.
  std::string column;                       ///< What it is compared with.
  std::optional<Value> required;            ///< What the SQL around it calls for, as after LIMIT.
  std::optional<Value> stand_in;            ///< For its `${}`.
  std::vector<Value> compared;              ///< The literals in its tests.
  std::string character;                    ///< One of those that is a char.
  bool bound = false, looped = false;
  /// Its `length` is read, which an array and a string both have.
  bool has_length = false;
  /// A test asks whether there is such a key, so the method need not have it.
  bool optional = false;
  /// It is a map, whose keys are used.
  bool keyed = false;
  /// It must keep its sample, which fits those of its neighbours.
  bool settled = false;

  /// As `order.lines[].price`.
  std::string path() const;
};

/// A `test`, with what its names mean.
struct Test {
  const Part* part;
  /// Null for a name whose value the statement computes.
  std::map<std::string, Input*, std::less<>> names;
  std::vector<Input*> inputs;
};

struct Splice {
  const Part* part;
  /// Null if no parameter decides the text.
  const Input* input;
  /// It stands where the name of a column does.
  bool is_name;
  /// It is the index of a loop over a list.
  bool is_count = false;
};

/// What a statement reads, whichever branches it takes. It points into the Script.
struct Inputs {
  Inputs(Project& project, const Script& script);
  Inputs(const Inputs&) = delete;

  Signature signature;
  /// A column that the statement's table is likely to have.
  std::string key_column;
  std::deque<Input> all;  ///< The root comes first, and a parent before its members.
  std::vector<Test> tests;
  std::vector<Splice> splices;
};

}  // namespace sluice::mybatis
