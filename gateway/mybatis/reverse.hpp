#pragma once

#include <string>
#include <string_view>

#include "mybatis/project.hpp"

namespace sluice::mybatis {

/// Java for MyBatis-Plus 3.5 that does what one statement does: a wrapper or an entity if they can express
/// it, and else a mapper's method. Notes go to the project's. Throws Error.
std::string java_for(Project& project, std::string_view sql);

}  // namespace sluice::mybatis
