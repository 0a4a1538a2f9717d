#include "tools/tool.hpp"

#include <fmt/core.h>

namespace sluice::tools {

Field source_field(const Databases& databases) {
  const bool several = databases.size() > 1;
  return {.name = "dataSource",
          .type = Field::Type::string,
          .description = several ? "The source's name." : "Not needed: there is one source.",
          .required = several,
          .hint = fmt::format(" (one of {})", names_of(databases))};
}

std::vector<Tool> built_in_tools(const Databases& databases) {
  std::vector<Tool> tools;
  for (const auto declare :
       {list_sources, get_tables, get_columns, schema_context, run_query, export_query, explain, check_sql,
        perf_advice, rollback_plan, history_search, run_write, add_record, update_record, render_sql,
        render_logs, crud_sql, reverse_sql, mapper_check})
    tools.push_back(declare(databases));
  return tools;
}

}  // namespace sluice::tools
