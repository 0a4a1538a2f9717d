#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/errands.hpp"
#include "config/settings.hpp"
#include "mcp/service.hpp"
#include "service/rate_limits.hpp"
#include "service/snapshot.hpp"
#include "service/table_watch.hpp"
#include "state/store.hpp"

namespace sluice::service {

/// The sources as an MCP service. Every tool call passes through `call_tool`. Safe from any thread.
class Gateway final : public mcp::Service {
 public:
  /// With `probing`, the sources' health is kept current in the background. Throws BadSettings.
  Gateway(const config::Settings& settings, const std::shared_ptr<source::Drivers>& drivers, bool probing);
  ~Gateway() override;

  std::shared_ptr<const Snapshot> snapshot() const;
  state::Store& store() { return store_; }
  Pools& pools() { return pools_; }

  /// Later calls get these settings, and clients are told. If it throws BadSettings, nothing has changed.
  /// Call it from one thread.
  void reload(const config::Settings& settings);

  /// Where exports go. Set it before the first call.
  void set_outlet(std::shared_ptr<tools::Outlet> outlet) { outlet_ = std::move(outlet); }

  /// A call whose export goes elsewhere.
  void call_tool(const mcp::Request& request, const std::string& name, Json arguments,
                 std::shared_ptr<tools::Outlet> outlet, mcp::Reply<mcp::ToolResult> reply);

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
  std::shared_ptr<const Rights> rights_of(const mcp::Request& request) const;

  const bool probing_;
  state::Store store_;
  Errands errands_;
  const tools::Services services_;
  Pools pools_;
  RateLimits rate_limits_;
  std::shared_ptr<tools::Outlet> outlet_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Snapshot> snapshot_;
  TableWatch table_watch_;
};

}  // namespace sluice::service
