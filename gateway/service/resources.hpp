#pragma once

#include "mcp/service.hpp"
#include "service/table_uri.hpp"
#include "tools/database.hpp"

namespace sluice::service {

/// Each table that a caller may see as an MCP resource, whose content is its columns. What a member starts
/// goes on after this has gone.
struct Resources {
  const tools::Databases& databases;
  TableUris uris;

  mcp::ResourceTemplate uri_template() const;
  void list(const mcp::Request& request, const std::string& cursor,
            mcp::Reply<mcp::ResourcePage> reply) const;
  void read(const mcp::Request& request, const std::string& uri,
            mcp::Reply<mcp::ResourceContents> reply) const;
  void complete(const mcp::Request& request, const mcp::CompletionQuery& query,
                mcp::Reply<mcp::Completion> reply) const;
};

}  // namespace sluice::service
