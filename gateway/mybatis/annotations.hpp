#pragma once

#include <optional>
#include <string>

#include "mybatis/project.hpp"

namespace sluice::mybatis {

/// The text of a constant expression in `scope`: literals and constants joined by `+`, or an array of those,
/// whose items are joined by spaces as MyBatis joins them. Nothing if a part cannot be found.
std::optional<std::string> constant_text(Project& project, JavaTokens tokens, const JavaClass& scope);

/// The methods with @Select, @Insert, @Update or @Delete, as the statements of a mapper. One whose SQL cannot
/// be read has the cause in its attribute `fault`.
Mapper annotated_statements(Project& project, const JavaFile& file);

bool has_provider(const JavaMethod& method);

}  // namespace sluice::mybatis
