#pragma once

#include "mybatis/inputs.hpp"
#include "mybatis/remarks.hpp"

// Whether a mapper, its Java interface and its beans agree. None of this looks at the SQL.
namespace sluice::mybatis {

/// The namespace, the methods that lack a statement, the fragments and the result maps.
void check_mapper_contract(Project& project, const Mapper& mapper, Remarks& remarks);

/// The statement's id, its method and its result.
void check_statement_contract(Project& project, const Definition& statement, Remarks& remarks);

/// Its includes, tests, parameters and `${}`.
void check_script(Project& project, const Script& script, const Inputs& inputs, Remarks& remarks);

/// A fix that offers the closest of `names`, if one is close.
std::string suggestion(std::string_view name, const std::vector<std::string>& names,
                       std::string_view otherwise);

}  // namespace sluice::mybatis
