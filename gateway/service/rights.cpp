#include "service/rights.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace sluice::service {

const OfferedTool* Rights::find(std::string_view tool) const {
  const auto found =
      std::ranges::find_if(tools, [&](const OfferedTool& offered) { return offered.tool.name == tool; });
  return found == tools.end() ? nullptr : &*found;
}

bool Rights::may_use(std::string_view tool) const {
  const OfferedTool* offered = find(tool);
  return offered && !offered->refusal;
}

std::vector<config::Grant> grants_on(const std::string& source, const Roles& roles) {
  std::vector<config::Grant> grants;
  for (const config::Role* role : roles) {
    const auto grant = std::ranges::find(role->grants, source, &config::Grant::source);
    if (grant != role->grants.end()) grants.push_back(*grant);
  }
  std::stable_partition(grants.begin(), grants.end(),
                        [](const config::Grant& grant) { return !grant.user.empty(); });
  const std::string login = grants.empty() ? "" : grants.front().user;
  std::erase_if(grants,
                [&](const config::Grant& grant) { return !grant.user.empty() && grant.user != login; });
  return grants;
}

config::SourceSettings with_login_of(const config::Grant& grant, config::SourceSettings source) {
  if (grant.user.empty()) return source;
  source.user = grant.user;
  source.password = grant.password;
  source.password_file = grant.password_file;
  return source;
}

bool names_tool(std::span<const std::string> patterns, std::string_view tool,
                const config::ServerSettings& server) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return matches(pattern, tool) ||
           (!server.tool_prefix.empty() && matches(pattern, fmt::format("{}_{}", server.tool_prefix, tool)));
  });
}

std::optional<Error> refusal_of(const tools::Tool& tool, const tools::Reach& reach,
                                const std::optional<Roles>& roles) {
  const config::ServerSettings& server = reach.settings.server;
  const auto refusal = [&](ErrorCode code, std::string_view why) {
    return Error(code, fmt::format("{} {}. Use the tools that are listed.", tool.name, why));
  };
  if (names_tool(server.disabled_tools, tool.name, server))
    return refusal(ErrorCode::tool_disabled, "is switched off in the gateway's settings");
  const auto grants_it = [&](const config::Role* role) { return names_tool(role->tools, tool.name, server); };
  if (roles && std::ranges::none_of(*roles, grants_it))
    return refusal(ErrorCode::access_denied, "is not granted by any of your roles");

  using enum tools::Tool::Needs;
  if (tool.needs != source && tool.needs != writable_source) return std::nullopt;
  tools::Databases usable = reach.databases;
  std::erase_if(usable, [&](const tools::Database& database) {
    return !tool.only_source.empty() && database.settings().name != tool.only_source;
  });
  if (usable.empty())
    return refusal(ErrorCode::access_denied, "needs a source that none of your roles grants");
  if (tool.needs == source || std::ranges::any_of(usable, &tools::Database::is_writable)) return std::nullopt;
  if (std::ranges::all_of(usable,
                          [](const tools::Database& database) { return database.settings().read_only; }))
    return refusal(ErrorCode::read_only, usable.size() == 1 ? "writes, and the source is read-only"
                                                            : "writes, and every source is read-only");
  return refusal(ErrorCode::access_denied, "writes, and none of your roles has write_tables");
}

}  // namespace sluice::service
