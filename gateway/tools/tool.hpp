#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/call.hpp"

namespace sluice::tools {

inline constexpr mcp::Annotations only_reads = {
    .read_only = true, .destructive = false, .idempotent = true, .open_world = false};
inline constexpr mcp::Annotations only_adds = {.destructive = false, .open_world = false};
inline constexpr mcp::Annotations may_destroy = {.open_world = false};

struct Tool {
  /// What a caller must have for it to be offered.
  enum class Needs { nothing, source, writable_source, workspace };

  std::string_view name;
  std::string_view title;
  std::string description;
  std::vector<Field> fields;
  /// It must not block. It throws Error, or sees to it that the call ends.
  std::function<void(Call&)> start;
  Needs needs = Needs::source;
  mcp::Annotations annotations = only_reads;
  /// The name of the one source that it works on, if the caller has no choice.
  std::string_view only_source{};
};

/// The field `dataSource`, which is required if there are several.
Field source_field(const Databases& databases);

inline const Field offset_field = {"offset", Field::Type::integer, "Rows to skip."};
inline const Field params_field = {"params", Field::Type::values, "Values for each ?, in order."};
inline const Field approval_field = {"approvalId", Field::Type::string,
                                     "From APPROVAL_REQUIRED, once a person has approved."};

/// The built-in tools, for a caller who may use those databases.
std::vector<Tool> built_in_tools(const Databases& databases);

// Each is in the file of its name.
Tool list_sources(const Databases& databases);
Tool get_tables(const Databases& databases);
Tool get_columns(const Databases& databases);
Tool schema_context(const Databases& databases);
Tool run_query(const Databases& databases);
Tool export_query(const Databases& databases);
Tool explain(const Databases& databases);
Tool check_sql(const Databases& databases);
Tool perf_advice(const Databases& databases);
Tool rollback_plan(const Databases& databases);
Tool history_search(const Databases& databases);
Tool run_write(const Databases& databases);
Tool add_record(const Databases& databases);
Tool update_record(const Databases& databases);
Tool render_sql(const Databases& databases);
Tool render_logs(const Databases& databases);
Tool crud_sql(const Databases& databases);
Tool reverse_sql(const Databases& databases);
Tool mapper_check(const Databases& databases);

}  // namespace sluice::tools
