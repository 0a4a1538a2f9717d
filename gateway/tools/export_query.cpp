#include "base/text.hpp"
#include "tools/outlet.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {
namespace {

void start_export_query(Call& call) {
  if (!call.outlet()) throw Error(ErrorCode::tool_disabled, "Exports cannot be delivered this way.");
  const Arguments& arguments = call.arguments;
  Export request{
      call.database(), arguments.text("sql"), arguments.values("params"),
      to_lower(arguments.text("format")).starts_with("json") ? source::Format::json : source::Format::csv};
  // What the guard refuses takes neither a thread nor a connection.
  const access::Read guarded(request.sql, request.parameters, request.database.source());
  call.answer_apart(
      [request = std::move(request)](Call& same) { return same.outlet()->deliver(same, request); });
}

}  // namespace

Tool export_query(const Databases& databases) {
  return {
      .name = "export_query",
      .title = "Export a result",
      .description =
          "Exports the whole result of a SELECT that is too big to read. Returns a download URL or a file "
          "path.",
      .fields = {source_field(databases),
                 {"sql", Field::Type::string, "", true},
                 params_field,
                 {.name = "format",
                  .type = Field::Type::string,
                  .description = "",
                  .choices = {"csv", "jsonl", "json"}}},
      .start = start_export_query,
  };
}

}  // namespace sluice::tools
