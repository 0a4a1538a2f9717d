#include <fmt/core.h>

#include "tools/tool.hpp"
#include "tools/writing.hpp"

namespace sluice::tools {
namespace {

constexpr std::size_t most_statements = 1000;

void start_run_write(Call& call) {
  const Arguments& arguments = call.arguments;
  writes::Script script{.statements = arguments.strings("statements"),
                        .parameters = arguments.values("params"),
                        .allows_samples = true};
  const std::string sql = arguments.text("sql");
  BadFields bad;
  if (sql.empty() && script.statements.empty())
    bad.add("sql", "required, expected string (or give statements)");
  if (!sql.empty() && !script.statements.empty())
    bad.add("statements", "give either sql or statements, not both");
  if (script.statements.size() > most_statements)
    bad.add("statements", fmt::format("must have at most {} items", most_statements));
  bad.throw_if_any();

  if (!sql.empty()) script.statements.push_back(sql);
  start_write(call, call.database(), std::move(script), arguments.boolean("dryRun"));
}

}  // namespace

Tool run_write(const Databases& databases) {
  return {
      .name = "run_write",
      .title = "Run a write",
      .description =
          "Runs one statement that writes, or several as one transaction. A risky one waits for a person to "
          "approve it.",
      .fields = {source_field(databases),
                 {"sql", Field::Type::string, "One statement."},
                 {"statements", Field::Type::strings, "Instead of sql: all or nothing."},
                 params_field,
                 {"dryRun", Field::Type::boolean, "Report the effect, and roll back."},
                 approval_field},
      .start = start_run_write,
      .needs = Tool::Needs::writable_source,
      .annotations = may_destroy,
  };
}

}  // namespace sluice::tools
