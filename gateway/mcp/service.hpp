#pragma once

#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "base/json.hpp"
#include "mcp/request.hpp"
#include "mcp/types.hpp"

namespace sluice::mcp {

class Listeners;

template <typename Result>
using Outcome = std::variant<Result, Failure, InputRequired>;

/// Finishes a request. Call it once, from any thread, before or after the method that was given it returns.
/// It never blocks, and is harmless after the transport has gone.
template <typename Result>
using Reply = std::function<void(Outcome<Result>)>;

/// What an MCP server offers. Methods are called on the transports' threads, several at once, and must not
/// block. An exception from one, or a Reply that is dropped unused, becomes an internal error.
class Service {
 public:
  Service();
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  virtual ~Service();

  /// Name and version are read once, when a transport starts; the instructions for each new client.
  virtual ServerInfo info() const = 0;

  virtual std::vector<Tool> tools(const Request& request) const = 0;
  virtual std::vector<Prompt> prompts(const Request& request) const = 0;
  virtual std::vector<ResourceTemplate> resource_templates(const Request& request) const = 0;

  /// `arguments` is an object, as parse_json reads it. The name may be one that tools() does not list.
  virtual void call_tool(const Request& request, const std::string& name, Json arguments,
                         Reply<ToolResult> reply) = 0;

  /// `cursor` is empty for the first page.
  virtual void list_resources(const Request& request, const std::string& cursor,
                              Reply<ResourcePage> reply) = 0;

  virtual void read_resource(const Request& request, const std::string& uri,
                             Reply<ResourceContents> reply) = 0;

  /// The prompt is one that prompts() lists, and its required arguments are present.
  virtual void get_prompt(const Request& request, const std::string& name, const TextArguments& arguments,
                          Reply<PromptResult> reply) = 0;

  virtual void complete(const Request& request, const CompletionQuery& query, Reply<Completion> reply) = 0;

  /// Tells the clients that watch `list` that it has changed. Safe from any thread.
  void announce(List list) const;

  /// Whether any client watches `list`. It costs one atomic read.
  bool watched(List list) const;

 private:
  friend class Endpoint;

  std::unique_ptr<Listeners> listeners_;
};

}  // namespace sluice::mcp
