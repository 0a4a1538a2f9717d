#pragma once

#include <vector>

#include "mcp/json_writer.hpp"
#include "mcp/session.hpp"
#include "mcp/types.hpp"

// Writes what a service answers as the members of a result, leaving out what the revision does not have.
namespace sluice::mcp {

void write_result(JsonWriter& out, const std::vector<Tool>& tools, Revision revision);
void write_result(JsonWriter& out, const std::vector<Prompt>& prompts, Revision revision);
void write_result(JsonWriter& out, const std::vector<ResourceTemplate>& templates, Revision revision);
void write_result(JsonWriter& out, const ResourcePage& page, Revision revision);
void write_result(JsonWriter& out, const Completion& completion, Revision revision);
void write_result(JsonWriter& out, ResourceContents contents, Revision revision);
void write_result(JsonWriter& out, ToolResult result, Revision revision);
void write_result(JsonWriter& out, PromptResult result, Revision revision);

/// The capabilities and instructions, which `initialize` and `server/discover` share.
void write_result(JsonWriter& out, const ServerInfo& info, Revision revision);

}  // namespace sluice::mcp
