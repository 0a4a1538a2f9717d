#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sluice::config {

struct DeclaredParameter {
  enum class Type { string, integer, number, boolean, array };

  std::string name;
  Type type = Type::string;
  Type items = Type::string;  ///< Of an array.
  std::string description;
  bool optional = false;
  std::string default_json;          ///< Empty if there is no default.
  std::vector<std::string> choices;  ///< Each as JSON.
  std::optional<double> minimum, maximum;
  std::string pattern;
  /// "caller.name" or "caller.ATTRIBUTE", if the caller's identity gives the value.
  std::string from;
};

/// Fixed SQL with `:named` parameters.
struct DeclaredTool {
  std::string name;
  std::string source;
  std::string title;
  std::string description;
  std::string sql;
  std::vector<DeclaredParameter> parameters;  ///< In the file's order.
  std::string place;                          ///< "file:line", for a message.
};

}  // namespace sluice::config
