#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

/// What to serve and how, as plain checked data. docs/settings.md describes each setting.
namespace sluice::config {

/// In each part `*` matches any run of characters. An empty schema means the source's default schema, and an
/// empty catalog means any.
struct TablePattern {
  std::string catalog, schema, table;

  bool operator==(const TablePattern&) const = default;
};

struct SourceSettings {
  std::string name;
  std::string url;
  std::string description;

  /// When not empty, these win over the ones in the URL.
  std::string user;
  std::string password;

  /// Absolute, or empty. Read it with `password_of`.
  std::filesystem::path password_file;

  /// Absolute. A relative path in the URL starts here.
  std::filesystem::path base_dir;

  bool read_only = true;
  bool required = false;

  /// What is exposed. An empty list means nothing.
  std::vector<TablePattern> tables = {{"", "*", "*"}};
  std::vector<std::string> allow_functions;

  std::size_t pool_size = 8;
  std::size_t queue_size = 256;
  std::size_t max_rows = 200;
  std::size_t max_bytes = std::size_t{32} << 10;
  std::chrono::milliseconds timeout = std::chrono::seconds(30);

  /// For a `jdbc:` URL.
  std::string driver_path;
  std::string driver_class;

  /// Absolute. The only folders whose files a statement may read, for an engine that queries files.
  std::vector<std::filesystem::path> data_dirs;
};

struct ServerSettings {
  /// An IPv6 address has no brackets. Port 0 lets the system choose.
  std::string host = "127.0.0.1";
  std::uint16_t port = 8808;

  bool allow_anonymous = false;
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

struct Settings {
  ServerSettings server;

  /// In the file's order; at least one.
  std::vector<SourceSettings> sources;

  bool from_prp = false;
};

/// `what()` lists every fault, one a line. It holds no password and no value of an environment variable.
class BadSettings : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reads a .toml file, a .prp file, a database URL or the path of a SQLite or DuckDB file. Throws
/// BadSettings.
Settings load(std::string_view target);

/// `password`, or what `password_file` holds now, so that a new connection sees a rotated one. Throws
/// BadSettings if the file cannot be read.
std::string password_of(const SourceSettings& source);

/// Sets host and port from "127.0.0.1:8808", "localhost:0" or "[::1]:8808". Throws BadSettings.
void set_listen(ServerSettings& server, std::string_view host_and_port);

/// The URL's scheme in lower case and without the colon, or nothing if it has none.
std::string scheme_of(std::string_view url);

}  // namespace sluice::config
