#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "config/settings.hpp"

/// From application code to the SQL that it produces: mappers, logs and entities. Nothing here runs SQL.
namespace sluice::mybatis {

class Index;

/// The repository that the tools read. All of it may be used from any thread, and may block.
class Workspace {
 public:
  /// Starts indexing in the background. A root that cannot be read fails the calls, not this.
  explicit Workspace(config::WorkspaceSettings settings);
  ~Workspace();

  const config::WorkspaceSettings& settings() const { return settings_; }

  /// The path from the root, free of links, of the file that a caller names. Throws Error:
  /// `source_not_found`, in the same words for what is missing and for what lies outside, or
  /// `project_not_ready`.
  std::string locate(std::string_view path) const;

  /// The bytes that a located file has now. Throws Error.
  std::string read(const std::string& path) const;

  enum class Age { recent, current };

  /// Waits a few seconds at most for the first scan, then throws Error `project_not_ready`.
  std::shared_ptr<const Index> index(Age age) const;

 private:
  std::filesystem::path real_root() const;

  config::WorkspaceSettings settings_;
  std::atomic<bool> closing_ = false;
  mutable std::timed_mutex scanning_;
  mutable std::shared_ptr<const Index> index_;
  std::thread first_scan_;
};

}  // namespace sluice::mybatis
