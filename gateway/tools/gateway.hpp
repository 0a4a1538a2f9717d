#pragma once

#include <memory>
#include <string>
#include <vector>

#include "config/settings.hpp"
#include "mcp/service.hpp"
#include "tools/database.hpp"
#include "tools/resources.hpp"
#include "tools/tool.hpp"

namespace sluice::tools {

/// The sources as an MCP service. Every tool call passes through `call_tool`.
class Gateway final : public mcp::Service {
 public:
  /// With `probing`, the sources' health is kept current in the background.
  Gateway(const config::Settings& settings, const std::shared_ptr<source::Drivers>& drivers, bool probing);
  ~Gateway() override;

  Databases& databases() { return databases_; }

  /// What starts each tool's name.
  const std::string& prefix() const { return prefix_; }

  mcp::ServerInfo info() const override;
  std::vector<mcp::Tool> tools(const mcp::Request& request) const override;
  std::vector<mcp::Prompt> prompts(const mcp::Request& request) const override;
  std::vector<mcp::ResourceTemplate> resource_templates(const mcp::Request& request) const override;
  void call_tool(const mcp::Request& request, const std::string& name, Json arguments,
                 mcp::Reply<mcp::ToolResult> reply) override;
  void list_resources(const mcp::Request& request, const std::string& cursor,
                      mcp::Reply<mcp::ResourcePage> reply) override;
  void read_resource(const mcp::Request& request, const std::string& uri,
                     mcp::Reply<mcp::ResourceContents> reply) override;
  void get_prompt(const mcp::Request& request, const std::string& name, const mcp::TextArguments& arguments,
                  mcp::Reply<mcp::PromptResult> reply) override;
  void complete(const mcp::Request& request, const mcp::CompletionQuery& query,
                mcp::Reply<mcp::Completion> reply) override;

 private:
  bool is_disabled(std::string_view tool) const;

  /// Resources show what the listing tools do, and are switched off with them.
  bool offers_resources() const { return !is_disabled("get_tables") && !is_disabled("get_columns"); }

  const config::ServerSettings settings_;
  const std::string prefix_;
  Databases databases_;
  std::vector<Tool> tools_;
  Resources resources_;
};

}  // namespace sluice::tools
