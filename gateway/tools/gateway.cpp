#include "tools/gateway.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/log.hpp"
#include "base/text.hpp"
#include "tools/prompts.hpp"

namespace sluice::tools {

Gateway::Gateway(const config::Settings& settings, const std::shared_ptr<source::Drivers>& drivers,
                 bool probing)
    : settings_(settings.server),
      prefix_(settings_.tool_prefix.empty() ? "" : settings_.tool_prefix + '_'),
      resources_(databases_, TableUris(settings.from_prp ? settings_.tool_prefix : ""),
                 [this] { return watched(mcp::List::resources); }) {
  for (const config::SourceSettings& source : settings.sources) {
    databases_.emplace_back(source, drivers, probing, [this] { announce(mcp::List::resources); });
  }
  for (const auto declare : {list_sources, get_tables, get_columns, run_query})
    tools_.push_back(declare(databases_));

  std::vector<std::string> names;
  for (const Tool& tool : tools_)
    names.insert(names.end(), {std::string(tool.name), prefix_ + std::string(tool.name)});
  for (const std::string& pattern : settings_.disabled_tools) {
    if (std::ranges::any_of(names, [&](const std::string& name) { return matches(pattern, name); })) continue;
    // A misspelling would leave the tool on.
    if (const auto close = close_names(pattern, names); !close.empty()) {
      throw config::BadSettings(
          fmt::format("disabled_tools: there is no tool '{}'; did you mean {}?", pattern, close[0]));
    }
    log::warning(fmt::format("disabled_tools: no tool matches '{}'", pattern));
  }
}

/// Work on one source may go on to another, so all are stopped before any is destroyed.
Gateway::~Gateway() {
  for (Database& database : databases_) database.source().stop();
  for (Database& database : databases_) database.source().wait_until_stopped();
}

mcp::ServerInfo Gateway::info() const {
  return {settings_.name, settings_.version.empty() ? SLUICE_VERSION : settings_.version,
          instructions(prefix_, databases_.size() > 1)};
}

bool Gateway::is_disabled(std::string_view tool) const {
  return std::ranges::any_of(settings_.disabled_tools, [&](const std::string& pattern) {
    return matches(pattern, tool) || matches(pattern, prefix_ + std::string(tool));
  });
}

std::vector<mcp::Tool> Gateway::tools(const mcp::Request& /*request*/) const {
  constexpr mcp::Annotations reads = {
      .read_only = true, .destructive = false, .idempotent = true, .open_world = false};
  std::vector<mcp::Tool> listed;
  for (const Tool& tool : tools_) {
    if (is_disabled(tool.name)) continue;
    listed.push_back({prefix_ + std::string(tool.name), std::string(tool.title), tool.description,
                      schema_of(tool.fields), reads});
  }
  return listed;
}

void Gateway::call_tool(const mcp::Request& request, const std::string& name, Json arguments,
                        mcp::Reply<mcp::ToolResult> reply) {
  const std::string_view bare =
      name.starts_with(prefix_) ? std::string_view(name).substr(prefix_.size()) : "";
  const auto tool = std::ranges::find(tools_, bare, &Tool::name);
  if (tool == tools_.end()) return reply(mcp::Failure::unknown_tool(name));
  try {
    if (is_disabled(tool->name)) {
      throw Error(
          ErrorCode::tool_disabled,
          fmt::format("{} is switched off in the gateway's settings. Use the tools that are listed.", name));
    }
    tool->start({request, Arguments(arguments, tool->fields), databases_, reply});
  } catch (const Error& error) {
    reply(result_of(error));
  }
}

std::vector<mcp::ResourceTemplate> Gateway::resource_templates(const mcp::Request& /*request*/) const {
  if (!offers_resources()) return {};
  return {resources_.uri_template()};
}

void Gateway::list_resources(const mcp::Request& request, const std::string& cursor,
                             mcp::Reply<mcp::ResourcePage> reply) {
  if (!offers_resources()) return reply(mcp::ResourcePage{});
  resources_.list(request, cursor, std::move(reply));
}

void Gateway::read_resource(const mcp::Request& request, const std::string& uri,
                            mcp::Reply<mcp::ResourceContents> reply) {
  if (!offers_resources()) return reply(mcp::Failure::unknown_resource());
  resources_.read(request, uri, std::move(reply));
}

std::vector<mcp::Prompt> Gateway::prompts(const mcp::Request& /*request*/) const {
  return prompt_list(databases_.size() > 1);
}

void Gateway::get_prompt(const mcp::Request& /*request*/, const std::string& name,
                         const mcp::TextArguments& arguments, mcp::Reply<mcp::PromptResult> reply) {
  const auto argument = [&](const char* key) { return arguments.contains(key) ? arguments.at(key) : ""; };
  const Database* database = find(databases_, argument("dataSource"));
  if (!database)
    return reply(mcp::Failure{mcp::Failure::Kind::invalid_params,
                              "dataSource must be one of: " + names_of(databases_)});
  reply(render_prompt(name, prefix_, database->settings().name, argument("sql")));
}

void Gateway::complete(const mcp::Request& request, const mcp::CompletionQuery& query,
                       mcp::Reply<mcp::Completion> reply) {
  mcp::Completion names;
  if (query.argument == "source" || query.argument == "dataSource") {
    for (const Database& database : databases_) {
      const std::string& name = database.settings().name;
      if (equal_ignoring_case(name.substr(0, query.typed.size()), query.typed)) names.values.push_back(name);
    }
  } else if (query.of == mcp::CompletionQuery::Of::resource_template && offers_resources()) {
    return resources_.complete(request, query, std::move(reply));
  }
  reply(std::move(names));
}

}  // namespace sluice::tools
