#pragma once

#include <string>
#include <variant>

#include "access/parameters.hpp"
#include "base/json.hpp"
#include "catalog/shape.hpp"

namespace sluice::tools {

/// A JSON value other than null as the column is to be given it, or what is wrong with it. Bytes are of kind
/// SLUICE_BINARY.
std::variant<access::Parameter, std::string> value_for(const catalog::Column& column, const Json& value,
                                                       const sql::Syntax& syntax);

}  // namespace sluice::tools
