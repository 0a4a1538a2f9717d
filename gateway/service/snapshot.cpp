#include "service/snapshot.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "mybatis/workspace.hpp"
#include "tools/declared.hpp"

namespace sluice::service {
namespace {

Roles roles_named(const config::Settings& settings, std::span<const std::string> names) {
  Roles roles;
  for (const config::Role& role : settings.roles) {
    if (std::ranges::count(names, role.name) > 0) roles.push_back(&role);
  }
  return roles;
}

bool matches_any(const std::string& pattern, std::span<const std::string> tools,
                 const config::ServerSettings& server) {
  return std::ranges::any_of(tools, [&](const std::string& tool) {
    return names_tool({&pattern, 1}, tool, server);
  });
}

}  // namespace

Snapshot::Snapshot(config::Settings given, Pools& pools, bool probing, const Snapshot* previous)
    : settings(std::move(given)),
      prefix(settings.server.tool_prefix.empty() ? "" : settings.server.tool_prefix + '_'),
      pools_(pools) {
  declared_tools_ = tools::declared_tools(settings, pools.drivers());
  std::vector<std::string> names = tool_names();
  for (std::size_t i = 0, count = names.size(); i < count; ++i) names.push_back(prefix + names[i]);
  for (const std::string& pattern : settings.server.disabled_tools) {
    // A misspelling would leave the tool on.
    if (const auto close = close_names(pattern, names);
        !close.empty() && !matches_any(pattern, names, settings.server))
      throw config::BadSettings(
          fmt::format("disabled_tools: there is no tool '{}'; did you mean {}?", pattern, close[0]));
  }

  for (const config::SourceSettings& source : settings.sources) {
    connections_.push_back(pools.get(source, probing));
    for (const config::Role& role : settings.roles) {
      for (const config::Grant& grant : role.grants) {
        if (grant.source == source.name && !grant.user.empty())
          connections_.push_back(pools.get(with_login_of(grant, source), /*probing=*/false));
      }
    }
  }
  if (previous && previous->settings.workspace == settings.workspace) {
    workspace_ = previous->workspace_;
  } else if (settings.workspace) {
    workspace_ = std::make_shared<mybatis::Workspace>(*settings.workspace);
  }
  for (const config::User& user : settings.users)
    members_[user.name] = {user.as_caller(), user.rate_limit.value_or(settings.server.rate_limit)};
  everything_.emplace(rights_with(std::nullopt));
}

std::vector<std::string> Snapshot::tool_names() const {
  std::vector<std::string> names;
  for (const tools::Tool& tool : tools::built_in_tools({})) names.emplace_back(tool.name);
  for (const config::DeclaredTool& tool : settings.tools) names.push_back(tool.name);
  return names;
}

Rights Snapshot::rights_with(const std::optional<Roles>& roles) const {
  Rights rights{{.settings = settings, .workspace = workspace_}};
  rights.has_admin_role = roles && std::ranges::any_of(*roles, &config::Role::admin);
  for (const config::SourceSettings& source : settings.sources) {
    if (!roles) {
      rights.databases.emplace_back(source, access::Policy(), pools_.get(source, /*probing=*/false));
    } else if (std::vector<config::Grant> grants = grants_on(source.name, *roles); !grants.empty()) {
      const config::SourceSettings reached = with_login_of(grants.front(), source);
      rights.databases.emplace_back(reached, access::Policy(std::move(grants)),
                                    pools_.get(reached, /*probing=*/false));
    }
  }

  std::vector<tools::Tool> all = tools::built_in_tools(rights.databases);
  all.insert(all.end(), declared_tools_.begin(), declared_tools_.end());
  for (tools::Tool& tool : all) {
    if (tool.needs == tools::Tool::Needs::workspace && !workspace_) continue;
    std::optional<Error> refusal = refusal_of(tool, rights, roles);
    rights.tools.push_back({std::move(tool), std::move(refusal)});
  }
  return rights;
}

const Snapshot::Member* Snapshot::member(const Caller& caller) const {
  const auto found = caller.kind == Caller::Kind::user ? members_.find(caller.name) : members_.end();
  return found == members_.end() ? nullptr : &found->second;
}

const Caller& Snapshot::current(const Caller& caller) const {
  const Member* known = member(caller);
  return known ? known->caller : caller;
}

const Rights& Snapshot::rights_of(const Caller& caller) const {
  using Names = std::vector<std::string>;
  const auto with = [&](const Names& roles) -> const Rights& {
    return settings.roles.empty() ? *everything_ : rights_of(roles);
  };
  switch (caller.kind) {
    case Caller::Kind::local:
      return *everything_;
    case Caller::Kind::anonymous:
      if (!settings.identifies_callers() || settings.server.allow_anonymous) return with({caller.name});
      break;
    case Caller::Kind::user:
      if (const Member* known = member(caller)) return with(known->caller.roles);
      break;
    case Caller::Kind::token:
      if (settings.oauth) return with(caller.roles);
      break;
  }
  return rights_of(Names());  // These settings would not have let the caller in.
}

const Rights& Snapshot::rights_of(const std::vector<std::string>& role_names) const {
  const std::lock_guard lock(mutex_);
  auto found = rights_by_roles_.find(role_names);
  if (found == rights_by_roles_.end())
    found = rights_by_roles_.emplace(role_names, rights_with(roles_named(settings, role_names))).first;
  return found->second;
}

const config::Rate& Snapshot::rate_limit_of(const Caller& caller) const {
  const Member* known = member(caller);
  return known ? known->rate_limit : settings.server.rate_limit;
}

std::vector<std::string> Snapshot::warnings() const {
  std::vector<std::string> warnings;
  const std::vector<std::string> names = tool_names();
  const auto check_patterns = [&](const std::string& key, std::span<const std::string> patterns) {
    for (const std::string& pattern : patterns) {
      if (!matches_any(pattern, names, settings.server))
        warnings.push_back(fmt::format("{}: no tool matches '{}'", key, pattern));
    }
  };
  check_patterns("disabled_tools", settings.server.disabled_tools);
  for (const config::Role& role : settings.roles) {
    check_patterns(fmt::format("roles.{}.tools", role.name), role.tools);
    for (const config::Grant& grant : role.grants) {
      if (grant.tables.empty())
        warnings.push_back(fmt::format(R"(roles.{}.sources.{} grants no table; tables = ["*"] grants all)",
                                       role.name, grant.source));
    }
  }
  for (const config::User& user : settings.users) {
    const Roles roles = roles_named(settings, user.roles);
    if (roles.empty() && !settings.roles.empty())
      warnings.push_back(fmt::format("users.{} has no role, and so may do nothing", user.name));
    for (const config::Role* role : roles) {
      for (const config::Grant& grant : role->grants) {
        if (grant.user.empty() || roles.size() == 1) continue;
        if (const config::Grant used = grants_on(grant.source, roles).front(); used.user != grant.user) {
          warnings.push_back(
              fmt::format("users.{} reaches {} with the login of role {}, so role {}, which has another, "
                          "adds nothing there",
                          user.name, grant.source, used.role, role->name));
        }
      }
    }
  }
  return warnings;
}

}  // namespace sluice::service
