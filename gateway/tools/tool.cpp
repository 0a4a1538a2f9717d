#include "tools/tool.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace sluice::tools {

mcp::ToolResult result_of(source::Outcome<Answer> outcome) {
  mcp::ToolResult result;
  if (auto* answer = std::get_if<Answer>(&outcome)) {
    result.content.emplace_back(std::move(answer->data));
    if (!answer->notes.empty()) result.content.emplace_back(JsonText::of(join(answer->notes, "\n")));
  } else {
    result.content.emplace_back(JsonText::of(std::get<Error>(outcome).text()));
    result.is_error = true;
  }
  return result;
}

Database& Call::database() const {
  const std::string name = arguments.text("dataSource");
  if (Database* found = find(databases, name)) return *found;
  throw Error(ErrorCode::datasource_not_found,
              fmt::format("There is no source '{}'. Set dataSource to one of: {}.", utf8::prefix(name, 100),
                          names_of(databases)));
}

Field source_field(const Databases& databases) {
  const bool several = databases.size() > 1;
  return {.name = "dataSource",
          .type = Field::Type::string,
          .description =
              several ? "The source's name, from the list of sources." : "Not needed: there is one source.",
          .required = several,
          .hint = fmt::format(" (one of {})", names_of(databases))};
}

}  // namespace sluice::tools
