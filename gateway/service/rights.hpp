#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "tools/tool.hpp"

// What roles add up to, short of tables and columns, which access::Policy judges.
namespace sluice::service {

using Roles = std::vector<const config::Role*>;

struct OfferedTool {
  tools::Tool tool;
  /// Why it is neither listed nor run.
  std::optional<Error> refusal;
};

struct Rights : tools::Reach {
  std::vector<OfferedTool> tools{};

  const OfferedTool* find(std::string_view tool) const;
  bool may_use(std::string_view tool) const;
};

/// The grants of those roles on a source. The first that brings a login decides it, and comes first. Any
/// with another login is left out, since its tables could show more through this one.
std::vector<config::Grant> grants_on(const std::string& source, const Roles& roles);

config::SourceSettings with_login_of(const config::Grant& grant, config::SourceSettings source);

/// Whether one of the patterns matches the tool's name, with its prefix or without.
bool names_tool(std::span<const std::string> patterns, std::string_view tool,
                const config::ServerSettings& server);

/// `roles` is absent where none apply, so that everything is granted.
std::optional<Error> refusal_of(const tools::Tool& tool, const tools::Reach& reach,
                                const std::optional<Roles>& roles);

}  // namespace sluice::service
