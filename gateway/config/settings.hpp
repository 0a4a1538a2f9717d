#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "config/declared_tool.hpp"
#include "config/people.hpp"
#include "config/source_settings.hpp"

/// What to serve and how, as plain checked data. docs/settings.md describes each setting.
namespace sluice::config {

struct ServerSettings {
  /// An IPv6 address has no brackets. Port 0 lets the system choose.
  std::string host = "127.0.0.1";
  std::uint16_t port = 8808;

  /// Where clients reach /mcp, if a proxy stands between: "https://sluice.example.com/mcp". Else empty.
  std::string public_url;

  /// Absolute, or both empty. PEM files.
  std::filesystem::path tls_cert, tls_key;

  bool allow_anonymous = false;
  /// For each caller.
  Rate rate_limit;
  std::vector<std::string> allowed_origins;
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> disabled_tools;

  /// Absolute.
  std::vector<std::filesystem::path> driver_dirs;

  /// Without the `_` that joins it to a tool's name.
  std::string tool_prefix;

  std::size_t max_body = std::size_t{4} << 20;
  std::chrono::milliseconds idle_timeout = std::chrono::seconds(75);
  unsigned threads = 1;

  /// What clients are told. An empty version means the program's own.
  std::string name = "sluice";
  std::string version;

  /// Absolute, or empty for standard error.
  std::filesystem::path log_file;
};

/// Where the audit trail and the approvals are kept.
struct StateSettings {
  /// Absolute, or empty for the user's XDG state folder.
  std::filesystem::path dir;
  /// A PostgreSQL URL, or empty for SQLite in `dir`.
  std::string url;

  bool operator==(const StateSettings&) const = default;
};

struct AuditSettings {
  enum class Format { text, json };

  Format log_format = Format::text;
  std::chrono::milliseconds max_age = std::chrono::days(90);
  std::size_t max_size = std::size_t{1} << 30;
};

struct ApprovalSettings {
  std::chrono::milliseconds lifetime = std::chrono::hours(1);
  /// Both are set, or neither.
  std::string webhook_url, webhook_secret;
};

struct ExportSettings {
  std::chrono::milliseconds timeout = std::chrono::minutes(10);
  std::chrono::milliseconds url_lifetime = std::chrono::minutes(5);
  std::size_t concurrency = 2;
};

struct WorkspaceSettings {
  /// Absolute.
  std::filesystem::path root;
  /// Empty means that of the source.
  std::string dialect;
  /// MyBatis's `_databaseId`. Empty means that it goes by the dialect.
  std::string database_id;
  /// A program and its first arguments, for templates in other formats. It may be empty.
  std::vector<std::string> render_command;
  std::chrono::milliseconds render_timeout = std::chrono::seconds(10);
  std::size_t render_max_bytes = std::size_t{1} << 20;
  /// Absolute. A relative path in `render_command` starts here.
  std::filesystem::path base_dir;

  bool operator==(const WorkspaceSettings&) const = default;
};

struct Settings {
  ServerSettings server;
  StateSettings state;
  AuditSettings audit;
  ApprovalSettings approval;
  ExportSettings exports;
  std::optional<OAuthSettings> oauth;
  std::optional<WorkspaceSettings> workspace;

  /// In the file's order; at least one.
  std::vector<SourceSettings> sources;

  /// Each name of a role or a source in these is one that exists.
  std::vector<User> users;
  std::vector<Role> roles;
  std::vector<DeclaredTool> tools;

  bool from_prp = false;

  /// Set on a reload, so that to remove the last user does not let everyone in.
  bool stays_closed = false;

  /// Whether callers over HTTP are asked who they are.
  bool identifies_callers() const { return !users.empty() || oauth || stays_closed; }
};

/// `what()` lists every fault, one a line. It holds no password and no value of an environment variable.
class BadSettings : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reads a .toml file, a .prp file, a database URL or the path of a SQLite or DuckDB file. Throws
/// BadSettings.
Settings load(std::string_view target);

/// Sets host and port from "127.0.0.1:8808", "localhost:0" or "[::1]:8808". Throws BadSettings.
void set_listen(ServerSettings& server, std::string_view host_and_port);

/// The URL's scheme in lower case and without the colon, or nothing if it has none.
std::string scheme_of(std::string_view url);

}  // namespace sluice::config
