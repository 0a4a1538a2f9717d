#pragma once

#include <string>

#include "mybatis/notes.hpp"
#include "mybatis/script.hpp"
#include "mybatis/value.hpp"
#include "sql/dialect.hpp"

namespace sluice::mybatis {

/// `value` is not a collection.
std::string literal_of(const Value& value, const sql::Syntax& syntax);

/// For any value, as the placeholder's options have it.
std::string literal_for(const Placeholder& placeholder, const Value& value, const sql::Syntax& syntax,
                        Notes& notes);

}  // namespace sluice::mybatis
