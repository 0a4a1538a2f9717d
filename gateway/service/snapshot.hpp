#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/caller.hpp"
#include "config/settings.hpp"
#include "service/pools.hpp"
#include "service/rights.hpp"

namespace sluice::service {

/// One version of the settings, made ready to serve. A call keeps the one under which it came.
class Snapshot {
 public:
  /// It takes over what has not changed since `previous`, which may be null. Throws BadSettings.
  Snapshot(config::Settings given, Pools& pools, bool probing, const Snapshot* previous);

  const config::Settings settings;

  /// What starts each tool's name.
  const std::string prefix;

  /// Those of a caller to whom no roles apply.
  const Rights& everything() const { return *everything_; }

  /// A user as these settings have them, who may have been identified under others. This and the next three
  /// are valid as long as the snapshot and their argument.
  const Caller& current(const Caller& caller) const;
  const Rights& rights_of(const Caller& caller) const;
  const Rights& rights_of(const std::vector<std::string>& role_names) const;
  const config::Rate& rate_limit_of(const Caller& caller) const;

  /// What is allowed in the settings but probably not meant, as far as it shows without a database.
  std::vector<std::string> warnings() const;

 private:
  struct Member {
    Caller caller;
    config::Rate rate_limit;
  };

  const Member* member(const Caller& caller) const;
  Rights rights_with(const std::optional<Roles>& roles) const;
  std::vector<std::string> tool_names() const;

  Pools& pools_;
  /// Each role's own too, so that a reload finds them in use.
  std::vector<std::shared_ptr<tools::Connections>> connections_;
  std::shared_ptr<mybatis::Workspace> workspace_;
  std::vector<tools::Tool> declared_tools_;
  std::unordered_map<std::string, Member> members_;
  std::optional<Rights> everything_;

  mutable std::mutex mutex_;
  mutable std::map<std::vector<std::string>, Rights> rights_by_roles_;
};

}  // namespace sluice::service
