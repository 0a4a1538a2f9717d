// The one file that goes past DuckDB's C API, which cannot confine a statement: the setting
// allowed_directories compares only the text of a path, so it follows symbolic links out, permits writing,
// and takes no relative path.
#include "confine.hpp"

#include <duckdb/common/file_opener.hpp>
#include <duckdb/common/local_file_system.hpp>
#include <duckdb/common/virtual_file_system.hpp>
#include <duckdb/main/config.hpp>

namespace sluice::duck {
namespace {

using duckdb::FileOpener;
using duckdb::LocalFileSystem;
using duckdb::OpenFileInfo;
using Opener = duckdb::optional_ptr<FileOpener>;

class ConfinedFiles final : public LocalFileSystem {
 public:
  ConfinedFiles(Folders folders, std::string database_file)
      : folders_(std::move(folders)), database_file_(std::move(database_file)) {}

  duckdb::unique_ptr<duckdb::FileHandle> OpenFile(const std::string& path, duckdb::FileOpenFlags flags,
                                                  Opener opener) override {
    if (is_engines_own(path, opener)) return LocalFileSystem::OpenFile(path, flags, opener);
    if (flags.OpenForWriting()) refuse_writing();
    if (const auto file = readable(path)) return LocalFileSystem::OpenFile(*file, flags, opener);
    if (flags.ReturnNullIfNotExists()) return nullptr;
    throw duckdb::PermissionException(folders_.refusal(path));
  }

  bool FileExists(const std::string& path, Opener opener) override {
    return is_engines_own(path, opener) ? LocalFileSystem::FileExists(path, opener)
                                        : readable(path).has_value();
  }

  duckdb::vector<OpenFileInfo> Glob(const std::string& pattern, FileOpener* /*opener*/) override {
    const std::vector<std::string> meanings = folders_.meanings(pattern);
    duckdb::vector<OpenFileInfo> files;
    for (const std::string& meaning : meanings) {
      for (const OpenFileInfo& match : LocalFileSystem().Glob(meaning)) {
        if (readable(match.path)) files.emplace_back(match.path);
      }
      if (!HasGlob(pattern) && !files.empty()) break;
    }
    if (meanings.empty() || (files.empty() && !HasGlob(pattern))) {
      throw duckdb::PermissionException(folders_.refusal(pattern));
    }
    return files;
  }

  void RemoveFile(const std::string& path, Opener opener) override {
    if (!is_engines_own(path, opener)) refuse_writing();
    LocalFileSystem::RemoveFile(path, opener);
  }

  bool DirectoryExists(const std::string& /*path*/, Opener /*opener*/) override { return false; }
  bool IsPipe(const std::string& /*path*/, Opener /*opener*/) override { return false; }
  void CreateDirectory(const std::string& /*path*/, Opener /*opener*/) override { refuse_writing(); }
  void RemoveDirectory(const std::string& /*path*/, Opener /*opener*/) override { refuse_writing(); }
  void MoveFile(const std::string& /*from*/, const std::string& /*to*/, Opener /*opener*/) override {
    refuse_writing();
  }

 protected:
  bool ListFilesExtended(const std::string& /*path*/, const std::function<void(OpenFileInfo&)>& /*visit*/,
                         Opener /*opener*/) override {
    return false;
  }

 private:
  [[noreturn]] static void refuse_writing() { throw duckdb::PermissionException("No file may be written"); }

  bool is_database(const std::string& path) const {
    return !database_file_.empty() && (path == database_file_ || path == database_file_ + ".wal");
  }

  bool is_engines_own(const std::string& path, Opener opener) const {
    return is_database(path) && !FileOpener::TryGetClientContext(opener);
  }

  /// A pipe would block its reader, and closing a second handle on the database would drop its lock.
  std::optional<std::string> readable(const std::string& path) const {
    const auto real = folders_.find(path);
    std::error_code gone;
    if (!real || !is_regular_file(*real, gone) || is_database(*real)) return std::nullopt;
    return *real;
  }

  Folders folders_;
  std::string database_file_;
};

}  // namespace

void confine(duckdb_config config, Folders folders, const std::string& database_file) {
  auto& settings = *reinterpret_cast<duckdb::DBConfig*>(config);
  settings.file_system = duckdb::make_uniq<duckdb::VirtualFileSystem>(
      duckdb::make_uniq<ConfinedFiles>(std::move(folders), database_file));
  // External access stays off, for it also rules extensions. Its test of a path's start is made to pass all.
  for (int start = 1; start <= UCHAR_MAX; ++start) {
    settings.options.allowed_directories.emplace(1, static_cast<char>(start));
  }
}

}  // namespace sluice::duck
