#pragma once

#include <vector>

#include "base/caller.hpp"
#include "config/declared_tool.hpp"
#include "sql/named_parameters.hpp"
#include "tools/arguments.hpp"

// The parameters of a declared tool: how they are listed, judged and bound.
namespace sluice::tools {

/// It refers to `parameter`. Throws BadSettings if the pattern, the default or a choice is not valid.
Field field_for(const config::DeclaredParameter& parameter);

/// From the arguments, the caller's identity or the default; else null. Throws Error.
Json value_of(const config::DeclaredParameter& parameter, const Arguments& arguments, const Caller& caller);

/// As sql::Bind. It appends to `values`.
sql::Bound bind_value(const config::DeclaredParameter& parameter, const Json& value,
                      const sql::Syntax& syntax, bool as_list, std::vector<access::Parameter>& values);

}  // namespace sluice::tools
