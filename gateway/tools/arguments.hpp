#pragma once

#include <cstdint>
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
  enum class Type { string, integer, values };

  std::string_view name;
  Type type;
  std::string_view description;
  bool required = false;
  std::uint64_t minimum = 0;
  std::vector<std::string_view> choices{};  ///< In lower case; any case is accepted.
  std::string hint{};                       ///< Follows the complaint that it is missing.
};

/// A flat JSON Schema: clients reject or mangle anything richer.
std::string schema_of(std::span<const Field> fields);

/// Arguments that are valid. One that is null, or an optional one that is blank, counts as not given.
class Arguments {
 public:
  /// Throws Error `invalid_argument`, naming every bad field. It keeps a reference to `json`.
  Arguments(const Json& json, std::span<const Field> fields);

  /// Empty if it was not given.
  std::string text(std::string_view name) const;
  std::optional<std::uint64_t> integer(std::string_view name) const;
  std::vector<access::Parameter> values(std::string_view name) const;

 private:
  const Json* find(std::string_view name) const;

  const Json& json_;
};

}  // namespace sluice::tools
