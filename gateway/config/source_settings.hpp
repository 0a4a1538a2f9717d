#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace sluice::config {

/// In each part `*` matches any run of characters. An empty schema means the source's default schema, and an
/// empty catalog means any.
struct TablePattern {
  std::string catalog, schema, table;

  bool operator==(const TablePattern&) const = default;
};

/// Which writes wait for a person.
enum class Confirm { never, risky, always };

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

  Confirm confirm = Confirm::risky;
  /// A write that touches more rows than this is risky.
  std::uint64_t confirm_rows = 100;
  /// Whether the client's own prompt may stand for an approver.
  bool confirm_in_client = true;

  /// For a `jdbc:` URL.
  std::string driver_path;
  std::string driver_class;

  /// Absolute. The only folders whose files a statement may read, for an engine that queries files.
  std::vector<std::filesystem::path> data_dirs;
};

/// `password`, or what `password_file` holds now, so that a new connection sees a rotated one. Throws
/// BadSettings if the file cannot be read.
std::string password_of(const SourceSettings& source);

}  // namespace sluice::config
