#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "access/read.hpp"
#include "base/json.hpp"

namespace sluice::tools {

/// One argument of a tool. It yields both the schema and the validation.
struct Field {
  enum class Type {
    string,
    integer,
    boolean,
    values,   ///< An array of strings, numbers, booleans and nulls.
    strings,  ///< An array of strings. A lone string is taken for one item.
    names,    ///< The same, but a lone string is split at its commas.
    object,   ///< A string that holds an object will do.
    json,     ///< JSON in a string. Any other value is taken for its own text.
    custom,   ///< `schema` and `check` say what it is.
  };

  std::string_view name;
  Type type;
  std::string_view description;
  bool required = false;
  std::uint64_t minimum = 0;
  std::vector<std::string_view> choices{};  ///< In lower case; any case is accepted.
  std::string hint{};                       ///< Follows the complaint that it is missing.
  std::string_view alias{};                 ///< Another name that is accepted, and not listed.
  bool listed = true;

  std::string schema{};                             ///< A JSON object with a "type".
  std::function<std::string(const Json&)> check{};  ///< Returns what is wrong with a value, or nothing.
};

/// A flat JSON Schema: clients reject or mangle anything richer.
std::string schema_of(std::span<const Field> fields);

/// "expected string, received number".
std::string mismatch(std::string_view expected, const Json& value);

/// Gathers what is wrong with a call's fields, so that the caller learns everything at once.
class BadFields {
 public:
  /// An empty `fault` is none.
  void add(std::string_view field, std::string_view fault);

  /// Throws Error `invalid_argument`.
  void throw_if_any() const;

 private:
  std::vector<std::string> faults_;
};

/// A string, a number, a boolean or null, as it is bound.
access::Parameter parameter_of(const Json& value);

/// Arguments that are valid. One that is null, or an optional one that is blank, counts as not given.
class Arguments {
 public:
  Arguments() = default;

  /// Throws Error `invalid_argument`, naming every bad field.
  Arguments(Json json, std::span<const Field> fields);

  /// Each is empty, false or null if it was not given.
  std::string text(std::string_view name) const;
  std::optional<std::uint64_t> integer(std::string_view name) const;
  bool boolean(std::string_view name) const;
  std::vector<std::string> strings(std::string_view name) const;
  std::vector<access::Parameter> values(std::string_view name) const;
  const Json* find(std::string_view name) const;

 private:
  std::shared_ptr<const Json> json_;
};

}  // namespace sluice::tools
