#pragma once

#include <string>
#include <vector>

#include "mybatis/java_target.hpp"

namespace sluice::mybatis {

/// Calls on a wrapper, each like `.eq(User::getId, 1)`.
using Calls = std::vector<std::string>;

/// Those that give a lambda wrapper the condition. Throws Inexpressible.
Calls condition_calls(advice::Node condition, JavaTarget& target);

/// A piece of the statement as a Java string, for a method that takes SQL. Throws Inexpressible if it would
/// not mean the same there.
std::string sql_argument(advice::Node piece);

}  // namespace sluice::mybatis
