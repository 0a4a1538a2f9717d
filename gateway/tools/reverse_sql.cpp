#include "mybatis/reverse.hpp"
#include "tools/mapper_tools.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

std::string reversed_java(Call& call, mybatis::Project& project) {
  return mybatis::java_for(project, call.arguments.text("sql"));
}

}  // namespace

Tool reverse_sql(const Databases& /*databases*/) {
  return {
      .name = "reverse_sql",
      .title = "Turn SQL into Java",
      .description = "Turns one statement into MyBatis-Plus Java.",
      .fields = {{"dataSource", Field::Type::string, "For its dialect."},
                 {"sql", Field::Type::string, "", true},
                 {"dialect", Field::Type::string, "postgres, mysql, mariadb, sqlite or standard."}},
      .start = in_project(reversed_java),
      .needs = Tool::Needs::workspace,
  };
}

}  // namespace sluice::tools
