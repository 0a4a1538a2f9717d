#include "mybatis/workspace.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "mybatis/descriptor.hpp"
#include "mybatis/index.hpp"

namespace sluice::mybatis {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_file_bytes = std::size_t{8} << 20;
constexpr std::size_t max_path_bytes = 4096;
constexpr auto index_patience = std::chrono::seconds(3);

/// `path` from `folder`, or nothing if it lies outside. Both are absolute and normal.
fs::path path_within(const fs::path& folder, const fs::path& path) {
  fs::path relative = path.lexically_relative(folder);
  return relative.empty() || *relative.begin() == ".." ? fs::path() : relative;
}

[[noreturn]] void no_such_file(std::string_view path) {
  throw Error(ErrorCode::source_not_found,
              "There is no file '" + std::string(utf8::prefix(path, 300)) +
                  "' in the workspace. Give a path from its root, or an absolute path inside it.");
}

}  // namespace

Workspace::Workspace(config::WorkspaceSettings settings)
    : settings_(std::move(settings)), first_scan_([this] {
        try {
          index(Age::recent);
        } catch (const std::exception&) {
          // The first call that needs the index tries again, and reports the cause.
        }
      }) {}

Workspace::~Workspace() {
  closing_ = true;
  first_scan_.join();
}

fs::path Workspace::real_root() const {
  std::error_code fault;
  fs::path root = fs::canonical(settings_.root, fault);
  if (fault || !fs::is_directory(root, fault) || ::access(root.c_str(), R_OK | X_OK) != 0) {
    throw Error(ErrorCode::project_not_ready,
                "The workspace's root is not a folder that can be read. Check `root` under [workspace], and "
                "that it is mounted.");
  }
  return root;
}

std::string Workspace::locate(std::string_view path) const {
  const fs::path root = real_root();
  if (path.size() > max_path_bytes || path.find('\0') != std::string_view::npos) no_such_file(path);
  std::string written(path);
  std::ranges::replace(written, '\\', '/');

  // `..` is settled on the text alone, so that no answer depends on what exists outside.
  const fs::path full = (root / written).lexically_normal();
  fs::path relative = path_within(root, full);
  if (relative.empty()) relative = path_within(settings_.root.lexically_normal(), full);
  if (relative.empty()) no_such_file(path);

  std::error_code fault;
  const fs::path real = fs::canonical(root / relative, fault);
  relative = path_within(root, real);
  if (fault || relative.empty() || !fs::is_regular_file(real, fault)) no_such_file(path);
  return relative;
}

std::string Workspace::read(const std::string& path) const {
  // Step by step and through no link, in case one has appeared since the path was located.
  Descriptor file(open(real_root().c_str(), O_RDONLY | O_CLOEXEC));
  for (const fs::path& step : fs::path(path)) {
    file = Descriptor(openat(file.get(), step.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    if (!file && errno == EACCES) {
      throw Error(ErrorCode::source_not_found, "Sluice has no permission to read " + path + ".");
    }
  }
  struct stat status {};
  if (fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) no_such_file(path);
  if (static_cast<std::size_t>(status.st_size) > max_file_bytes) {
    throw Error(ErrorCode::invalid_argument, path + " is larger than 8 MiB, the most that is read.");
  }
  std::string bytes(static_cast<std::size_t>(status.st_size), '\0');
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    const ssize_t count = ::read(file.get(), bytes.data() + filled, bytes.size() - filled);
    if (count < 0) no_such_file(path);
    if (count == 0) break;
    filled += static_cast<std::size_t>(count);
  }
  bytes.resize(filled);
  return bytes;
}

std::shared_ptr<const Index> Workspace::index(Age age) const {
  const auto asked = Index::Clock::now();
  const std::unique_lock lock(scanning_, std::chrono::system_clock::now() + index_patience);
  if (!lock) {
    throw Error(ErrorCode::project_not_ready,
                "The workspace is still being indexed. Call again in a few seconds.");
  }
  // Scanning again needs no inotify, which mounts often lack. Unasked, it takes a twentieth of the time at
  // most.
  const auto tolerated = [&] {
    return age == Age::current
               ? Index::Clock::duration()
               : std::max<Index::Clock::duration>(std::chrono::seconds(1), 20 * index_->took());
  };
  if (!index_ || asked - index_->begun() > tolerated()) {
    index_ = std::make_shared<const Index>(real_root(), index_.get(), closing_);
  }
  return index_;
}

}  // namespace sluice::mybatis
