#pragma once

#include <string>
#include <vector>

#include "mybatis/produced.hpp"
#include "mybatis/project.hpp"

namespace sluice::mybatis {

/// INSERT, UPDATE, SELECT and DELETE, with sample values, for the entity in a file or of a name; one of the
/// two may be empty. Notes go to the project's. Throws Error.
std::vector<Produced> crud_statements(Project& project, const std::string& path,
                                      const std::string& class_name);

}  // namespace sluice::mybatis
