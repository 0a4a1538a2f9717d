#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/caller.hpp"
#include "config/source_settings.hpp"

// Who may call, and what each may do.
namespace sluice::config {

struct ColumnPattern {
  TablePattern table;
  std::string column;   ///< `*` matches any run of characters.
  std::string written;  ///< As the settings have it, for a message.
};

/// What one role may do with one source.
struct Grant {
  std::string role;
  std::string source;
  std::vector<TablePattern> tables;
  std::vector<TablePattern> write_tables;
  std::vector<ColumnPattern> deny_columns;
  std::vector<ColumnPattern> mask_columns;

  /// The role's own login, if `user` is not empty.
  std::string user;
  std::string password;
  std::filesystem::path password_file;
};

struct Role {
  std::string name;
  std::vector<std::string> tools = {"*"};
  bool admin = false;
  bool approver = false;
  std::vector<Grant> grants;
};

/// So many calls in a period, at once or spread over it.
struct Rate {
  std::size_t calls = 0;  ///< Zero means no limit.
  std::chrono::milliseconds period{};
};

struct User {
  std::string name;
  /// Each is 64 hexadecimal digits in lower case. A second lets a key be replaced without a gap.
  std::vector<std::string> key_sha256;
  std::vector<std::string> roles;
  std::map<std::string, std::string, std::less<>> attributes;
  /// In place of the server's.
  std::optional<Rate> rate_limit;

  Caller as_caller() const { return {Caller::Kind::user, name, roles, attributes}; }
};

struct OAuthSettings {
  std::string issuer;
  /// A token must name one of these. If there are none, it must name the server's `public_url`.
  std::vector<std::string> audience;
  /// If empty, the issuer's metadata says.
  std::string jwks_url;
  /// Absolute, or empty for the system's.
  std::filesystem::path ca_file;
  /// A token must have all of these.
  std::vector<std::string> scopes;
  std::string name_claim = "sub";
  /// A claim's name, or a path with dots such as "realm_access.roles".
  std::string roles_claim = "roles";
  /// The roles for each value of that claim. If it is empty, a value is the name of a role.
  std::map<std::string, std::vector<std::string>, std::less<>> role_map;
  /// Every valid token has these.
  std::vector<std::string> default_roles;

  bool operator==(const OAuthSettings&) const = default;
};

}  // namespace sluice::config
