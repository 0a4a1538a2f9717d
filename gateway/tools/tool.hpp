#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mcp/service.hpp"
#include "tools/arguments.hpp"
#include "tools/database.hpp"

namespace sluice::tools {

struct Answer {
  JsonText data;
  std::vector<std::string> notes;
};

mcp::ToolResult result_of(source::Outcome<Answer> outcome);

/// A tool call whose arguments are valid. It lasts until the tool's `start` returns.
struct Call {
  const mcp::Request& request;
  const Arguments& arguments;
  Databases& databases;
  mcp::Reply<mcp::ToolResult>& reply;

  /// The one that `dataSource` names. Throws Error.
  Database& database() const;

  /// Replies with the Answer of `work(access::View)`, or with the Error that it throws.
  template <typename Work>
  void answer_from(Database& database, Work work) const {
    database.submit(
        request.stop_token(), std::move(work),
        [send = std::move(reply)](source::Outcome<Answer> outcome) { send(result_of(std::move(outcome))); });
  }
};

struct Tool {
  std::string_view name;
  std::string_view title;
  std::string description;
  std::vector<Field> fields;
  /// It must not block. It throws Error, or sees to it that there is a reply.
  void (*start)(const Call& call);
};

/// The field `dataSource`, which is required if there are several.
Field source_field(const Databases& databases);

inline const Field offset_field = {"offset", Field::Type::integer, "Rows to skip, for a later page."};

Tool list_sources(const Databases& databases);
Tool get_tables(const Databases& databases);
Tool get_columns(const Databases& databases);
Tool run_query(const Databases& databases);

}  // namespace sluice::tools
