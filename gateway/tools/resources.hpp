#pragma once

#include <functional>
#include <mutex>
#include <thread>

#include "mcp/service.hpp"
#include "tools/database.hpp"
#include "tools/table_uri.hpp"

namespace sluice::tools {

/// Each exposed table as an MCP resource, whose content is its columns.
class Resources {
 public:
  /// Once they have been listed, and while `is_watched`, the tables are listed again now and then, so that
  /// the catalogs notice a change.
  Resources(Databases& databases, TableUris uris, std::function<bool()> is_watched);

  mcp::ResourceTemplate uri_template() const;
  void list(const mcp::Request& request, const std::string& cursor, mcp::Reply<mcp::ResourcePage> reply);
  void read(const mcp::Request& request, const std::string& uri, mcp::Reply<mcp::ResourceContents> reply);
  void complete(const mcp::Request& request, const mcp::CompletionQuery& query,
                mcp::Reply<mcp::Completion> reply);

 private:
  void watch(const std::stop_token& stop);

  Databases& databases_;
  const TableUris uris_;
  const std::function<bool()> is_watched_;
  std::once_flag first_listing_;
  std::jthread watcher_;
};

}  // namespace sluice::tools
